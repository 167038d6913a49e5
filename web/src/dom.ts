// Making elements. Strings become text, never markup.

type Child = Node | string | false | null | undefined;
type Properties<T> = Partial<Omit<T, "style" | "children">>;

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Properties<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child): child is Node | string => Boolean(child)));
  return made;
}

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function button(text: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, text);
}

export function select(label: string, options: [value: string, text: string][], value = options[0]?.[0]): HTMLSelectElement {
  const made = h("select", { ariaLabel: label }, ...options.map(([value, text]) => h("option", { value }, text)));
  made.value = value ?? "";
  return made;
}

export function textInput(label: string, value = "", placeholder = ""): HTMLInputElement {
  return h("input", { type: "text", ariaLabel: label, value, placeholder, spellcheck: false, autocomplete: "off", autocapitalize: "off" });
}

export function labelled(text: string, field: HTMLElement): HTMLLabelElement {
  return h("label", { className: "field" }, h("span", {}, text), field);
}

/** Every second piece between backticks is code. */
export function prose(text: string): (Node | string)[] {
  const pieces = text.split("`");
  return pieces.length % 2 === 0 ? [text] : pieces.map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));
}

/** Only for what the engines' templates wrote, which escape all that a user typed. */
export function showRendered(holder: HTMLElement, html: string): void {
  holder.replaceChildren(...new DOMParser().parseFromString(html, "text/html").body.childNodes);
}

/** Opens the page's one dialog. */
export function dialog(title: string, ...content: Child[]): HTMLDialogElement {
  const box = byId<HTMLDialogElement>("dialog");
  const head = h("div", { className: "dialog-head" }, h("h2", { id: "dialog-title" }, title), button("Close", () => box.close()));
  box.replaceChildren(head, h("div", {}, ...content));
  if (!box.open) box.showModal();
  return box;
}
