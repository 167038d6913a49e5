// Measures the workbench in Chromium, and prints a Markdown table. It needs `npm ci`.
// Arguments choose among its parts: `opening`, `kernel` and `latency`.

import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";

execFileSync("cargo", ["build", "--release", "--quiet"], { stdio: "inherit" });
process.env.ODDSMITH ??= new URL("../target/release/oddsmith", import.meta.url).pathname;
const { Desk, launch, ROOT } = await import("../web/tests/driver.mjs");

const KERNEL_RULES = { opposed: 2e9, revolt: 6e8, risk: 1e8 };
const REPEATS = 5;
/** Each opening has a new window with nothing cached, and Chromium is busy with that for a while. */
const WINDOW_START_MS = 2_000;
const browser = await launch();
const desk = new Desk(null, browser);

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
/** @type {(name: string, found: string) => void} */
const print = (name, found) => console.log(`| ${name} | ${found} |`);

/** In the page: from the next key or input to the frame after new figures. */
function timeNextEdit() {
  globalThis.timing = new Promise((done) => {
    addEventListener("keydown", ({ timeStamp }) => {
      const seen = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
      new MutationObserver(seen).observe(document.querySelector("#figures"), { childList: true });
    }, { once: true, capture: true });
  });
}

/** In the page, from its start: to the frame after its first chart, and after all of them. */
function timeOpening() {
  const painted = (isThere) => new Promise((done) => {
    new MutationObserver((_, observer) => {
      if (!isThere()) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => done(performance.now())));
    }).observe(document, { childList: true, subtree: true });
  });
  const isWhole = () => ["studying", "done"].includes(document.querySelector("#results")?.dataset.state);
  globalThis.timing = Promise.all([painted(() => document.querySelector("#figures svg")), painted(isWhole)]);
}

/** In the page: from the next input to the end of its run, and the longest that the page is blocked meanwhile. */
function timeNextRun() {
  globalThis.timing = new Promise((done) => {
    addEventListener("input", ({ timeStamp }) => {
      const results = document.querySelector("#results");
      let [last, blocked] = [timeStamp, 0];
      const ticking = setInterval(() => {
        [blocked, last] = [Math.max(blocked, performance.now() - last), performance.now()];
        if (results.dataset.state !== "done") return;
        clearInterval(ticking);
        done({ ms: last - timeStamp, blocked });
      }, 10);
    }, { once: true, capture: true });
  });
}

async function opening() {
  desk.run("share", "dba/intelligence", "--out", "shared.html");
  print("The shared file", `${(statSync(desk.path("shared.html")).size / 1e6).toFixed(2)} MB`);
  for (const [name, rest] of [["From opening it to its first chart; to all of them", WINDOW_START_MS], ["The same while the browser's window is still starting", 0]]) {
    const times = [];
    for (let run = 0; run < REPEATS; run++) {
      const page = await (await desk.context()).newPage();
      await page.addInitScript(timeOpening);
      await page.waitForTimeout(rest);
      await page.goto(`file://${desk.path("shared.html")}`, { waitUntil: "commit" });
      times.push(await page.evaluate(() => globalThis.timing));
      await page.close();
    }
    print(name, [0, 1].map((at) => `${median(times.map((it) => it[at])).toFixed(0)} ms`).join("; "));
  }
}

/** @param {string} url */
async function latency(url) {
  const bench = await desk.open(url);
  const titles = await bench.page.evaluate(() => JSON.parse(document.querySelector("#setup").textContent).examples.map((it) => it.title));
  const times = { "A keystroke": [], "A step of a slider": [] };
  for (const title of titles) {
    await bench.click("Open");
    await bench.page.locator(".cards button").filter({ hasText: title }).last().click();
    await bench.page.waitForSelector("#figures svg");
    for (const [name, selector, keys] of [["A keystroke", ".cm-content", [" ", " ", " "]], ["A step of a slider", ".knob.held [type=range]", ["ArrowRight", "ArrowLeft", "ArrowRight"]]]) {
      const [field, own] = [bench.page.locator(selector).first(), []];
      for (const key of (await field.count()) > 0 ? keys : []) {
        await bench.page.waitForSelector("#results:is([data-state=done], [data-state=mistaken])", { timeout: 1500 }).catch(() => {});
        await bench.page.evaluate(timeNextEdit);
        await field.press(key);
        own.push(await bench.page.evaluate(() => Promise.race([globalThis.timing, new Promise((done) => setTimeout(done, 5000))])));
      }
      // A slider at its end does not move, and a step may break a `require`.
      if (own.some(Boolean)) times[name].push([median(own.filter(Boolean)), title]);
    }
  }
  for (const [name, all] of Object.entries(times)) {
    const [worst, title] = all.toSorted((a, b) => b[0] - a[0])[0];
    const under = all.filter(([time]) => time < 100).length;
    print(`${name} to new figures`, `median ${median(all.map(([time]) => time)).toFixed(0)} ms; ${under} of ${all.length} examples under 100 ms; worst ${worst.toFixed(0)} ms (${title})`);
  }
  await bench.page.close();
}

/** @type {(url: string, path: string, workers: number) => Promise<import("playwright-core").Page>} */
async function pageFor(url, path, workers) {
  const bench = await desk.open(url, await desk.context({ workers }));
  await bench.choose("A new rule");
  await bench.page.locator("#method").selectOption("simulate");
  await bench.write(readFileSync(path, "utf8"));
  return bench.page;
}

/** @type {(page: import("playwright-core").Page, trials: number) => Promise<{ms: number, blocked: number}>} */
async function inBrowser(page, trials) {
  await page.evaluate(timeNextRun);
  await page.locator("#trials").fill(String(trials));
  return page.evaluate(() => globalThis.timing);
}

/** @type {(path: string, trials: number, threads: number) => number} */
function nativeMs(path, trials, threads) {
  const started = performance.now();
  desk.run("sweep", path, "--trials", String(trials), "--threads", String(threads));
  return performance.now() - started;
}

/**
 * The four ways take turns, since the host's speed drifts. All runs count, and so do their start-up and drawing.
 * @param {string} url
 */
async function kernel(url) {
  process.env.ODDSMITH_SIMD = "baseline";
  for (const [name, trials] of Object.entries(KERNEL_RULES)) {
    const path = `${ROOT}/benches/rules/${name}.rule`;
    const [pages, runs] = [[await pageFor(url, path, 1), await pageFor(url, path, 2)], []];
    for (let run = 0; run < REPEATS; run++) {
      const [one, two] = [await inBrowser(pages[0], trials + run), await inBrowser(pages[1], trials + run)];
      runs.push({ ms: [one.ms, two.ms, nativeMs(path, trials, 1), nativeMs(path, trials, 2)], blocked: Math.max(one.blocked, two.blocked) });
    }
    await Promise.all(pages.map((page) => page.close()));
    const [one, two, nativeOne, nativeTwo] = [0, 1, 2, 3].map((at) => runs.reduce((sum, { ms }) => sum + ms[at], 0));
    const ratios = [nativeOne / one, one / two, nativeOne / nativeTwo].map((ratio) => ratio.toFixed(2));
    print(`\`${name}\`: one worker against native \`baseline\`; two against one; two native threads against one`, ratios.join("; "));
    if (trials >= 1e9) print("The longest that the page's thread was blocked meanwhile", `${Math.max(...runs.map(({ blocked }) => blocked)).toFixed(0)} ms`);
  }
}

try {
  console.log("| Measure | Found |\n| --- | ---: |");
  const [url, chosen] = [await desk.site(), process.argv.slice(2)];
  for (const part of [opening, kernel, latency]) {
    if (chosen.length === 0 || chosen.includes(part.name)) await part(url);
  }
} finally {
  await desk.end();
  await browser.close();
}
