// What there is to open: the folder, the work that this browser keeps, and the examples.

import { button, dialog, h } from "./dom";
import type { Session } from "./session";
import { type Example, setup } from "./setup";
import { Shelved } from "./storage";
import { nothingTried, type Work } from "./work";

const GROUPS = [["cookbook", "The cookbook: common mechanics"], ["dba", "A Roman campaign for DBA"], ["eia", "Empires in Arms"]] as const;
const BLANK_RULE = "## What is your question?\n\n## A number to play with.\nparam bonus = 1 in 0..4\n\n## Does the attack hit?\noutput hit = d6 + bonus >= 5\n";

export function workOf({ title, main, files }: Example): Work {
  return { title, main, files, trying: nothingTried(), pin: null };
}

export function offerGallery(session: Session): void {
  const card = (title: string, detail: string, open: () => unknown, ...more: HTMLElement[]) => {
    const choose = () => {
      box.close();
      open();
    };
    return h("li", {}, h("button", { type: "button", onclick: choose }, h("b", {}, title), h("span", { className: "quiet" }, detail)), ...more);
  };
  const shelf = (title: string, cards: HTMLElement[]) => cards.length > 0 && h("section", {}, h("h3", {}, title), h("ul", { className: "cards" }, ...cards));
  const example = (it: Example) => card(it.title, it.main.replace(/\.\w+$/, ""), () => session.openNew(workOf(it)));
  const kept = Shelved.all().map(({ id, work, time }) => {
    const remove = () => {
      if (!confirm(`Delete “${work.title}” from this browser?`)) return;
      new Shelved(id).remove();
      offerGallery(session);
    };
    const deleting = Object.assign(button("Delete", remove, "link"), { ariaLabel: `Delete ${work.title}` });
    return card(work.title, new Date(time).toLocaleString(), () => session.openShelved(id), deleting);
  });
  const blank: Example = { group: "", title: "A new rule", main: "my_rule.rule", files: [["my_rule.rule", BLANK_RULE]] };
  const box = dialog(
    "Open",
    shelf(`In ${session.folder?.name}`, session.folderEntries().map(({ main, title }) => card(title, main, () => session.openInFolder(main)))),
    shelf("Kept in this browser", kept),
    shelf("Start here", [example(blank), example(setup.starter)]),
    ...GROUPS.map(([group, title]) => shelf(title, setup.examples.filter((it) => it.group === group).map(example))),
  );
}
