// Says where there is more to the side, and keeps what has the focus clear of the pinned controls.
/* exported uncover */

const overflowWatcher = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const sign = target.previousElementSibling;
    if (sign instanceof HTMLElement) sign.hidden = target.scrollWidth <= target.clientWidth + 1;
  }
});

for (const scroller of document.querySelectorAll(".scrolls")) {
  if (!scroller.previousElementSibling?.matches(".more")) {
    const sign = Object.assign(document.createElement("p"), { className: "more", hidden: true });
    sign.textContent = "Scroll sideways for the rest →";
    scroller.before(sign);
  }
  overflowWatcher.observe(scroller);
}

/** @param {Element} target */
function uncover(target) {
  const panel = document.querySelector(".controls")?.getBoundingClientRect();
  const box = target.getBoundingClientRect();
  const isBelow = panel && target.closest("#cell") && box.left < panel.right;
  if (isBelow && box.top < panel.bottom) scrollBy(0, box.top - panel.bottom - 8);
}

document.addEventListener("focusin", ({ target }) => {
  // The browser scrolls after this event. A tap must not move the page under the finger.
  if (target instanceof Element && target.matches(":focus-visible")) requestAnimationFrame(() => uncover(target));
});
