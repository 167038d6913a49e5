// Finds what would make a page hard to read at the window's present size.
/* exported audit */

const LEAST_TEXT = 11;

function* visibleTexts() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const [node, owner] = [walker.currentNode, walker.currentNode.parentElement];
    if (node.data.trim() === "" || !owner.checkVisibility()) continue;
    range.selectNodeContents(node);
    for (const box of range.getClientRects()) {
      if (box.width > 0) yield { owner, box, words: node.data.trim().slice(0, 40) };
    }
  }
}

function sizeOf(owner) {
  const matrix = owner.getScreenCTM?.() ?? { a: 1, b: 0 };
  return parseFloat(getComputedStyle(owner).fontSize) * Math.hypot(matrix.a, matrix.b);
}

function isClipped({ owner, box }) {
  const picture = owner.closest("svg")?.getBoundingClientRect();
  if (picture) {
    const beyond = [picture.left - box.left, box.right - picture.right, picture.top - box.top, box.bottom - picture.bottom];
    return Math.max(...beyond) > 1;
  }
  return !owner.closest(".scrolls") && (box.left < -1 || box.right > document.documentElement.clientWidth + 1);
}

/** The part that holds ink, and that its scroller shows. */
function inked({ owner, box }) {
  const frame = (owner.closest(".scrolls, .controls") ?? document.documentElement).getBoundingClientRect();
  const slack = Math.min(box.width, box.height) / 5;
  return {
    left: Math.max(box.left + slack, frame.left),
    right: Math.min(box.right - slack, frame.right),
    top: box.top + slack,
    bottom: Math.min(box.bottom - slack, frame.bottom),
  };
}

function* overlaps(texts) {
  const boxes = texts.map((text) => ({ ...inked(text), words: text.words }));
  const shown = boxes.filter((box) => box.left < box.right && box.top < box.bottom).sort((a, b) => a.top - b.top);
  for (const [index, a] of shown.entries()) {
    for (let next = index + 1; next < shown.length && shown[next].top < a.bottom; next++) {
      if (a.left < shown[next].right && shown[next].left < a.right) yield `"${a.words}" overlaps "${shown[next].words}"`;
    }
  }
}

function lightness(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g).map(Number);
  return (red + green + blue) / 765;
}

function* wrongShades() {
  const isDark = matchMedia("(prefers-color-scheme: dark)").matches && !matchMedia("print").matches;
  if (lightness(getComputedStyle(document.body).backgroundColor) < 0.5 !== isDark) yield "the paper has the wrong shade";
  const ink = document.querySelector('svg text[fill="#1A1D21"]');
  if (ink && lightness(getComputedStyle(ink).fill) > 0.5 !== isDark) yield "the charts' ink has the wrong shade";
}

/** With every section unfolded. `axe` must have been loaded, if its checks are wanted. */
async function audit() {
  document.querySelectorAll("details").forEach((part) => (part.open = true));
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  const texts = [...visibleTexts()];
  const { scrollWidth, clientWidth } = document.documentElement;
  const isUnsigned = (it) => it.scrollWidth > it.clientWidth + 1 && !it.previousElementSibling.checkVisibility();
  const faults = [
    ...texts.filter(({ owner }) => sizeOf(owner) < LEAST_TEXT - 0.01).map(({ words }) => `"${words}" is too small`),
    ...texts.filter(isClipped).map(({ words }) => `"${words}" is clipped`),
    ...overlaps(texts),
    ...(scrollWidth > clientWidth ? ["the page scrolls sideways"] : []),
    ...[...document.querySelectorAll(".scrolls")].filter(isUnsigned).map((it) => `${it.ariaLabel} scrolls unannounced`),
    ...wrongShades(),
  ];
  const violations = (await globalThis.axe?.run(document, { resultTypes: ["violations"] }))?.violations ?? [];
  return [...faults.slice(0, 12), ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`)];
}
