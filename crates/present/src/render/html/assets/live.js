// Added to the pages that `run --watch` serves, and never to a file.

const ASK_EVERY_MS = 150;
const banner = /** @type {HTMLElement} */ (document.getElementById("live"));
const sign = /** @type {HTMLElement} */ (document.getElementById("working"));

/** @param {string} text */
function announce(text) {
  banner.hidden = text === "";
  if (banner.textContent !== text) banner.textContent = text;
}

async function askForNews() {
  try {
    /** @type {{version: number, mistakes: string, working: boolean}} */
    const { version, mistakes, working } = await (await fetch(banner.dataset.state ?? "")).json();
    if (String(version) !== banner.dataset.version) {
      dispatchEvent(new Event("oddsmith:reload"));
      return location.reload();
    }
    sign.hidden = !working;
    announce(mistakes);
    setTimeout(askForNews, ASK_EVERY_MS);
  } catch {
    sign.hidden = true;
    announce("oddsmith has stopped watching, so this page no longer follows your edits.");
  }
}

askForNews();
