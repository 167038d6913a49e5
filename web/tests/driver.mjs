// The program, a browser and the page, as the tests and the benchmark drive them.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PROGRAM = process.env.ODDSMITH ?? join(ROOT, "target/debug/oddsmith");
/** Only so that a page that has hung fails the test. */
const PATIENCE_MS = 90_000;

export function launch() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath = names.flatMap((name) => process.env.PATH.split(delimiter).map((it) => join(it, name))).find(existsSync);
  return chromium.launch({ executablePath });
}

/** A folder of its own, and whatever must be ended with the test. */
export class Desk {
  folder = mkdtempSync(join(tmpdir(), "oddsmith-"));
  endings = [() => rmSync(this.folder, { recursive: true, force: true })];

  constructor(test, browser) {
    this.browser = browser;
    test?.after(() => this.end());
  }

  async end() {
    for (const end of this.endings.reverse()) await end();
  }

  path = (name) => join(this.folder, name);
  read = (name) => readFileSync(this.path(name), "utf8");

  write(name, text) {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text);
  }

  run(...words) {
    return execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
  }

  /** Starts `oddsmith workbench`. */
  async serve(folder = ".") {
    const server = spawn(PROGRAM, ["workbench", folder, "--no-open"], { cwd: this.folder });
    const [line] = await once(createInterface({ input: server.stderr }), "line");
    const stop = () => server.exitCode === null && server.kill("SIGKILL") && once(server, "exit");
    this.endings.push(() => void server.kill("SIGKILL"));
    return { url: line.split(" ").at(-1), stop };
  }

  /** The exported site, in a subfolder of a server that sends no header but the type. */
  async site() {
    this.run("workbench", "--export", "site");
    const server = createServer((request, response) => {
      if (request.url === "/games/odds/") response.setHeader("Content-Type", "text/html").end(this.read("site/index.html"));
      else response.writeHead(404).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.endings.push(() => void server.close());
    return `http://127.0.0.1:${server.address().port}/games/odds/`;
  }

  async context({ workers = 2, ...options } = {}) {
    const context = await this.browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    await context.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), workers);
    this.endings.push(() => context.close());
    return context;
  }

  async open(url, context) {
    const bench = new Bench(await (context ?? (await this.context())).newPage());
    await bench.page.goto(url);
    await bench.settled();
    return bench;
  }
}

export class Bench {
  errors = [];

  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.errors.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security") && this.errors.push(message.text()));
  }

  settled = () => this.page.waitForSelector("#results:is([data-state=done], [data-state=mistaken])");
  text = (selector) => this.page.locator(selector).first().innerText();
  field = (name) => this.page.getByLabel(name, { exact: true });
  shows = (selector, text) => this.page.locator(selector).filter({ hasText: text }).first().waitFor();

  async click(name, within = "body") {
    await this.page.locator(within).getByRole("button", { name, exact: true }).first().click();
  }

  async choose(title) {
    await this.click("Open");
    await this.page.locator(".cards button").filter({ has: this.page.getByText(title, { exact: true }) }).first().click();
    await this.settled();
  }

  /** Replaces the text of the file that is shown. */
  async write(text) {
    await this.page.locator(".cm-content").focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(text);
    await this.settled();
  }

  /** Fills the open form, in which each choice is given by its value, and sends it. */
  async submit(values) {
    for (const [name, value] of Object.entries(values)) {
      const field = this.page.locator(`dialog [aria-label="${name}"]`);
      await ((await field.evaluate((it) => it.tagName)) === "SELECT" ? field.selectOption(value) : field.fill(value));
    }
    await this.page.locator("dialog .primary").click();
    await this.settled();
  }

  /** The bytes of each of these files. */
  async takeAway(...names) {
    await this.click("Take away");
    const files = [];
    for (const name of names) {
      const [download] = await Promise.all([this.page.waitForEvent("download"), this.click(name, "dialog")]);
      files.push(readFileSync(await download.path()));
    }
    await this.click("Close");
    return files;
  }
}

export async function until(condition) {
  for (const end = Date.now() + PATIENCE_MS; !condition(); await new Promise((done) => setTimeout(done, 30))) {
    if (Date.now() > end) throw new Error(`never true: ${condition}`);
  }
}

/** With a bonus of 0, 1 and 2, it hits on 2, 3 and 4 faces. */
export const HIT = "# Mine.\n## The attacker's bonus.\nparam bonus = 0 in 0..4\n## Does it hit?\noutput hit = d6 + bonus >= 5\n";
