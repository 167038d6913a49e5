// Plain messages at the top of the page, one for each topic.

import { button, byId, h, prose } from "./dom";

const shown = new Map<string, HTMLElement>();

export function withdraw(topic: string): void {
  shown.get(topic)?.remove();
  shown.delete(topic);
}

/** One with choices stays until one is made. */
export function notify(topic: string, text: string, choices: [string, () => unknown][] = []): void {
  if (shown.get(topic)?.dataset.text === text) return;
  withdraw(topic);
  const buttons = choices.length > 0 ? choices : [["OK", () => {}] as [string, () => unknown]];
  const chosen = (act: () => unknown) => () => {
    withdraw(topic);
    act();
  };
  const notice = h("div", { className: "notice" }, h("p", {}, ...prose(text)), ...buttons.map(([name, act]) => button(name, chosen(act))));
  notice.dataset.text = text;
  shown.set(topic, notice);
  byId("notices").append(notice);
}
