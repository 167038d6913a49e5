// Measures the workbench in Chromium, and prints a Markdown table. It needs `npm ci`.

import { execFileSync } from "node:child_process";
import { readFileSync, statSync } from "node:fs";

execFileSync("cargo", ["build", "--release", "--quiet"], { stdio: "inherit" });
process.env.ODDSMITH ??= new URL("../target/release/oddsmith", import.meta.url).pathname;
const { Desk, launch, ROOT } = await import("../web/tests/driver.mjs");

const KERNEL_RULES = { opposed: 2e9, revolt: 6e8, risk: 1e8 };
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

async function opening() {
  desk.run("share", "dba/intelligence", "--out", "shared.html");
  const times = [];
  for (let run = 0; run < 5; run++) {
    const page = await (await desk.context()).newPage();
    await page.goto(`file://${desk.path("shared.html")}`, { waitUntil: "commit" });
    times.push(await (await page.waitForFunction(() => document.querySelector("#figures svg") && performance.now())).jsonValue());
    await page.close();
  }
  print("The shared file", `${(statSync(desk.path("shared.html")).size / 1e6).toFixed(2)} MB`);
  print("From opening it to its first chart", `${median(times).toFixed(0)} ms`);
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

/** @type {(url: string, rule: string, trials: number, workers: number) => Promise<{rate: number, blocked: number}>} */
async function rolling(url, rule, trials, workers) {
  const bench = await desk.open(url, await desk.context({ workers }));
  await bench.choose("A new rule");
  await bench.page.locator("#method").selectOption("simulate");
  await bench.write(rule);
  await bench.page.evaluate(() => {
    let last = performance.now();
    globalThis.blocked = 0;
    setInterval(() => ([globalThis.blocked, last] = [Math.max(globalThis.blocked, performance.now() - last), performance.now()]), 10);
  });
  const started = performance.now();
  await bench.page.locator("#trials").fill(String(trials));
  await bench.page.waitForFunction(() => document.querySelector("#results").dataset.state === "done", null, { polling: 20 });
  const found = { rate: (1000 * trials) / (performance.now() - started), blocked: await bench.page.evaluate(() => globalThis.blocked) };
  await bench.page.close();
  return found;
}

/** @param {string} url */
async function kernel(url) {
  for (const [name, trials] of Object.entries(KERNEL_RULES)) {
    const path = `${ROOT}/benches/rules/${name}.rule`;
    process.env.ODDSMITH_SIMD = "baseline";
    const started = performance.now();
    desk.run("sweep", path, "--trials", String(trials), "--threads", "1");
    const native = (1000 * trials) / (performance.now() - started);
    const rule = readFileSync(path, "utf8");
    const [one, two] = [await rolling(url, rule, trials, 1), await rolling(url, rule, trials, 2)];
    print(`\`${name}\`: one worker against native \`baseline\`; two against one`, `${(one.rate / native).toFixed(2)}; ${(two.rate / one.rate).toFixed(2)}`);
    if (trials >= 1e9) print("The longest that the page's thread was blocked meanwhile", `${Math.max(one.blocked, two.blocked).toFixed(0)} ms`);
  }
}

try {
  console.log("| Measure | Found |\n| --- | ---: |");
  await opening();
  const url = await desk.site();
  await kernel(url);
  await latency(url);
} finally {
  await desk.end();
  await browser.close();
}
