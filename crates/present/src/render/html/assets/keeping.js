// Keeps the controls, the open sections and the place on the page through a reload.
/* exported byId, kept, keep */

/** @typedef {{view?: string, settings?: Map<string, string>, open?: Map<string, boolean>, top?: number}} Kept */

/** @type {Kept} */
const kept = history.state ?? {};

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Kept} news */
function keep(news = {}) {
  history.replaceState(Object.assign(kept, news), "");
}

/** Each by its section and its words, as an edit may add others before it. */
function foldingParts() {
  /** @type {Map<string, HTMLDetailsElement>} */
  const parts = new Map();
  for (const part of document.querySelectorAll("details")) {
    let key = `${part.closest("section")?.id} ${part.querySelector("summary")?.firstChild?.textContent}`;
    while (parts.has(key)) key += "+";
    parts.set(key, part);
  }
  return parts;
}

for (const [key, part] of foldingParts()) {
  part.open = kept.open?.get(key) ?? part.open;
  part.addEventListener("toggle", () => keep({ open: (kept.open ?? new Map()).set(key, part.open) }));
}
// A link within the page starts a new entry in the history, which holds nothing yet.
addEventListener("hashchange", () => keep());
addEventListener("oddsmith:reload", () => keep({ top: scrollY }));
addEventListener("load", () => {
  if (kept.top === undefined) return;
  scrollTo(0, kept.top);
  keep({ top: undefined });
});
