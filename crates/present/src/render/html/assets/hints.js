// Tells the value under a pointer, or the one reached with the arrow keys, with its interval.
/* global byId, uncover */
/* exported refreshHints */

const MOST_HINTS_AT_ONCE = 5;

/** @type {Element[]} */
let pointed = [];
/** @type {[number, number] | null} Where the pointer is, while it is what chose them. */
let pointer = null;

/**
 * @param {Element[]} targets
 * @param {number} x
 * @param {number} y
 */
function showHints(targets, x = 0, y = 0) {
  const box = byId("hint");
  pointed.forEach((target) => target.classList.remove("pointed"));
  [pointed, pointer] = [targets, null];
  pointed.forEach((target) => target.classList.add("pointed"));
  box.hidden = targets.length === 0;
  const texts = targets.slice(0, MOST_HINTS_AT_ONCE).map((target) => target.getAttribute("data-hint"));
  if (targets.length > texts.length) texts.push(`and ${targets.length - texts.length} more here`);
  if (box.textContent !== texts.join("\n\n")) box.textContent = texts.join("\n\n");
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = y + 18 + box.offsetHeight < clientHeight;
  box.style.left = `${Math.max(4, Math.min(x + 12, clientWidth - box.offsetWidth - 4))}px`;
  box.style.top = `${Math.max(4, fitsBelow ? y + 18 : y - 18 - box.offsetHeight)}px`;
}

/**
 * @param {EventTarget | null} target
 * @param {number} clientX
 * @param {number} clientY
 */
function pointAt(target, clientX, clientY) {
  const nearest = target instanceof Element ? target.closest("[data-hint]") : null;
  // The points of several lines may lie on top of each other.
  const stacked = () =>
    document.elementsFromPoint(clientX, clientY).filter((found) => found.matches("rect[data-hint]"));
  const targets = nearest instanceof SVGElement ? stacked().reverse() : nearest ? [nearest] : [];
  showHints(targets, clientX, clientY);
  pointer = [clientX, clientY];
}

/** @param {PointerEvent} event */
function followPointer({ target, clientX, clientY }) {
  pointAt(target, clientX, clientY);
}

/** For when what was pointed at has been replaced. */
function refreshHints() {
  if (pointer) pointAt(document.elementFromPoint(...pointer), ...pointer);
  else showHints([]);
}

/**
 * The nearest of `targets` straight above or below one of them, if there is any.
 * @param {Element[]} targets
 * @param {Element} from
 * @param {number} direction 1 for down, -1 for up.
 */
function neighbourInColumn(targets, from, direction) {
  const start = from.getBoundingClientRect();
  const middle = start.left + start.width / 2;
  const inLine = targets
    .map((target) => ({ target, box: target.getBoundingClientRect() }))
    .filter(({ box }) => box.left <= middle && middle <= box.right && (box.top - start.top) * direction > 0);
  return inLine.sort((a, b) => (a.box.top - b.box.top) * direction)[0]?.target;
}

/** @param {KeyboardEvent} event */
function followKeys(event) {
  const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const holder = event.target;
  if (event.key === "Escape") showHints([]);
  if (!direction || event.altKey || !(holder instanceof Element) || !holder.matches(".hinted")) return;
  const targets = [...holder.querySelectorAll("[data-hint]")];
  const current = targets.indexOf(pointed[0]);
  const isUpright = event.key === "ArrowUp" || event.key === "ArrowDown";
  const onward = () =>
    isUpright ? neighbourInColumn(targets, pointed[0], direction) : targets[current + direction];
  const next = current < 0 ? targets[0] : onward();
  if (!next) return;
  event.preventDefault();
  next.scrollIntoView({ block: "nearest", inline: "nearest" });
  uncover(next);
  const box = next.getBoundingClientRect();
  showHints([next], box.left, box.bottom - 10);
}

document.addEventListener("pointermove", followPointer);
document.addEventListener("pointerdown", followPointer);
document.addEventListener("keydown", followKeys);
for (const kind of ["keyup", "wheel", "pointercancel"]) {
  document.addEventListener(kind, (event) => {
    if (!(event instanceof KeyboardEvent) || event.key === "Tab") showHints([]);
  });
}
