// No work is lost, and whatever goes wrong gets a plain message.

import assert from "node:assert/strict";
import { existsSync, statSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { after, test } from "node:test";
import { Desk, HIT, launch, until } from "./driver.mjs";

const browser = await launch();
after(() => browser.close());

const EASIER = HIT.replace(">= 5", ">= 4");
const EASIEST = HIT.replace(">= 5", ">= 3");

async function served(t) {
  const desk = new Desk(t, browser);
  desk.write("hit.rule", HIT);
  const [server, context] = [await desk.serve(), await desk.context()];
  return { desk, server, context, bench: await desk.open(server.url, context) };
}

test("a shared file works offline, with its rule folded away and the files that it reads", async (t) => {
  const desk = new Desk(t, browser);
  desk.write("game/parts/edge.rule", "table t from \"../t.csv\"\noutput pips = t[1]\n");
  desk.write("game/t.csv", Buffer.from("Key,Valeur é\n1,2\n", "latin1"));
  desk.write("game/private.rule", "output unshared = 1");
  desk.write("game/hit.rule", `use "parts/edge"\n${HIT.replace("d6", "d6 + edge().pips")}`);
  desk.run("share", "game/hit.rule", "--out", "hit.html");
  assert.ok(statSync(desk.path("hit.html")).size < 4e6 && !desk.read("hit.html").includes("unshared"));
  const context = await desk.context({ offline: true });
  const asked = [];
  context.on("request", (it) => /^(blob|data):/.test(it.url()) || asked.push(it.url()));
  const bench = await desk.open(`file://${desk.path("hit.html")}`, context);
  assert.match(await bench.text("#figures .answer"), /66\.67%/);
  assert.equal(await bench.page.locator(".cm-content").isVisible(), false);
  assert.deepEqual([asked, bench.errors], [[`file://${desk.path("hit.html")}`], []]);
  assert.throws(() => desk.run("share", "game/hit.rule", "--out", "game/t.csv"), /is in the way/);
});

test("work on the site survives a reload, a closed tab, and a link to someone else's", async (t) => {
  const desk = new Desk(t, browser);
  const [url, context] = [await desk.site(), await desk.context()];
  let bench = await desk.open(url, context);
  await bench.click("Take away");
  await bench.page.waitForFunction(() => document.querySelector("[aria-label=Link]").value);
  const link = await bench.field("Link").inputValue();
  await bench.click("Close");
  await bench.choose("A new rule");
  await bench.write(EASIER);
  await bench.field("The attacker's bonus: value").fill("1");
  await bench.page.reload();
  await bench.shows("#figures .answer", "66.67%");
  await bench.page.close();
  bench = await desk.open(url, context);
  assert.match(await bench.text("#figures .answer"), /66\.67%/);

  bench = await desk.open(link, context);
  await bench.write("output theirs = d4");
  await bench.choose("A new rule");
  assert.match(await bench.text("#figures .answer"), /66\.67%/);
  bench = await desk.open(link.slice(0, -9), context);
  assert.match(await bench.text("#notices"), /cut off/);
});

test("two tabs follow each other, and edits that cross are both kept", async (t) => {
  const desk = new Desk(t, browser);
  const [url, context] = [await desk.site(), await desk.context()];
  const first = await desk.open(url, context);
  await first.choose("A new rule");
  await first.write(HIT);
  const second = await desk.open(url, context);
  await first.write(EASIER);
  await second.shows("#figures .answer", "50%");

  // As a tab does that was asleep.
  await context.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  const deaf = await desk.open(url, context);
  await first.write(EASIEST);
  await deaf.write("output other = d8");
  assert.match(await deaf.text("#notices"), /Both are kept/);
  await deaf.choose("A new rule");
  assert.match(await deaf.text("#figures .answer"), /66\.67%/);
  await deaf.choose("A new rule (copy)");
  assert.match(await deaf.text("#figures .answer"), /4\.5/);
});

test("the folder gets each edit, and the page each edit made elsewhere", async (t) => {
  const { desk, bench } = await served(t);
  await bench.write(EASIER);
  await until(() => desk.read("hit.rule") === EASIER);
  desk.write("hit.rule", EASIEST);
  await bench.shows("#figures .answer", "66.67%");
  await bench.field("The attacker's bonus: hold or sweep").selectOption("across");
  await bench.settled();
  assert.equal(existsSync(desk.path("hit.toml")), false);
  await bench.click("Keep");
  await until(() => existsSync(desk.path("hit.toml")));
  desk.run("run", "hit.toml");
  assert.match(desk.read("output/hit/probabilities.csv"), /^4,hit,true,1\.0/m);

  await bench.choose("When should a player stop drawing?");
  await bench.click("Save in the folder");
  await until(() => existsSync(desk.path("bag.toml")) && existsSync(desk.path("bag.rule")));
  assert.deepEqual(bench.errors, []);
});

test("Keep loses neither the author's words nor what is tried, and no control acts on another work", async (t) => {
  const desk = new Desk(t, browser);
  const analysis = `rule = "hit.rule"\nmethod = "both"\nanswer = "My own words."\n[[playtest]]\nlog = "log.csv"\n`;
  const files = { "a.toml": analysis, "hit.rule": HIT, "log.csv": "hit\ntrue\nfalse\n", "b.toml": `rule = "broken.rule"\n`, "broken.rule": "output = (" };
  Object.entries(files).forEach(([name, text]) => desk.write(name, text));
  const bench = await desk.open((await desk.serve()).url);
  await bench.shows("#tabs", "log.csv");
  await bench.field("The attacker's bonus: value").fill("2");
  await bench.click("a.toml");
  await bench.write(`${analysis}[`);
  await bench.click("Keep");
  await bench.shows("#notices", "Mend the mistake first");
  await bench.write(analysis);
  await bench.click("Keep");
  await until(() => /bonus = "2"/.test(desk.read("a.toml")));
  assert.match(desk.read("a.toml"), /method = "both"/);
  await until(() => existsSync(desk.path("a-before.toml")));
  assert.equal(desk.read("a-before.toml"), analysis);

  await bench.choose("b.toml");
  assert.deepEqual([await bench.text("#study-list"), await bench.text("#controls")], ["", ""]);
  await bench.click("Pin");
  await bench.shows("#notices", "no result to pin");
  assert.match(await (await desk.open((await desk.serve()).url)).text("#notices"), /usual address is busy/);
});

test("a changed sheet of cases is not shown as no change since the pin", async (t) => {
  const desk = new Desk(t, browser);
  const files = { "a.toml": `rule = "hit.rule"\ncases = "cases.csv"\n`, "hit.rule": HIT, "cases.csv": "case,bonus\nWeak,0\nStrong,2\n" };
  Object.entries(files).forEach(([name, text]) => desk.write(name, text));
  const bench = await desk.open((await desk.serve()).url);
  await bench.click("Pin");
  await bench.shows("#pinned", "Since the pin");
  desk.write("cases.csv", "case,bonus\nWeak,0\nStrong,3\n");
  await bench.shows("#pinned", "The sheet of cases has changed");
  assert.deepEqual(bench.errors, []);
});

test("edits outlive a stopped server, and a conflict with the disk loses neither side", async (t) => {
  const { desk, server, context, bench } = await served(t);
  await server.stop();
  await bench.write(EASIER);
  await bench.shows("#notices", "oddsmith has stopped");
  assert.match(await bench.text("#figures .answer"), /50%/);
  await bench.page.close();
  desk.write("hit.rule", EASIEST);

  const again = await desk.open((await desk.serve()).url, context);
  await again.shows("#notices", "was changed on the disk");
  assert.equal(desk.read("hit.rule"), EASIEST);
  await again.click("Mine");
  await until(() => desk.read("hit.rule") === EASIER);
  assert.equal(desk.read("hit-theirs.rule"), EASIEST);
});

test("full or forbidden storage, an endless rule and no WebAssembly each get a plain message", async (t) => {
  const desk = new Desk(t, browser);
  const url = await desk.site();
  const breakages = [
    [/storage is full/, () => { for (let size = 1 << 22, key = 0; size >= 1; key++) try { localStorage.setItem(key, "x".repeat(size)); } catch { size >>= 1; } }],
    [/storage is switched off/, () => Object.defineProperty(window, "localStorage", { get() { throw new DOMException("", "SecurityError"); } })],
  ];
  for (const [message, breakage] of breakages) {
    const context = await desk.context();
    await context.addInitScript(breakage);
    const bench = await desk.open(url, context);
    await bench.choose("A new rule");
    await bench.write(EASIER);
    assert.match(await bench.text("#notices"), message);
    assert.match(await bench.text("#figures .answer"), /50%/);
    const question = bench.page.waitForEvent("dialog").then((it) => it.dismiss().then(() => it.message()));
    await bench.click("Open");
    assert.match(await question, /not kept/);
  }

  const bench = await desk.open(url);
  await bench.choose("A new rule");
  await bench.write("var n = 0\nwhile d6 > 0 { n += 1 }\noutput n");
  assert.match(await bench.text("#mistakes"), /never end|passes/);
  await bench.page.locator("#method").selectOption("simulate");
  await bench.page.locator(".cm-content").fill("var n = 0\nwhile n < 900000 { n += 1 + floor(9000d6kh4000 / 90000) }\noutput n");
  await bench.click("Stop");
  await bench.shows("#mistakes", "You stopped this run");
  await bench.write(HIT);
  await bench.shows("#figures .answer", "33.");

  const context = await desk.context();
  await context.addInitScript(() => delete window.WebAssembly);
  const page = await context.newPage();
  await page.goto(url);
  await page.getByText("This browser has no WebAssembly").waitFor();
});

test("the server refuses paths outside its folder, links out of it, other origins and oversized bodies", async (t) => {
  const desk = new Desk(t, browser);
  for (const name of ["game/hit.rule", "outside/secret.rule", "game/notes.txt", "game/.hidden/a.toml"]) desk.write(name, HIT);
  symlinkSync(desk.path("outside"), desk.path("game/linked"));
  symlinkSync(desk.path("outside/secret.rule"), desk.path("game/link.rule"));
  const { url } = await desk.serve("game");
  const status = (page, body, headers = {}) =>
    new Promise((done, fail) => {
      const asking = request(new URL(page, url), { method: body ? "POST" : "GET", headers }, (reply) => done(reply.resume().statusCode));
      asking.on("error", fail).end(body && JSON.stringify(body));
    });
  assert.deepEqual((await (await fetch(`${url}files`)).json()).map(([name]) => name), ["hit.rule"]);
  const names = ["../outside/secret.rule", desk.path("outside/secret.rule"), "..\\x.rule", "linked/secret.rule", "linked/new.rule", "link.rule", "notes.txt", ".hidden/a.toml", "run.sh"];
  for (const name of names) {
    assert.deepEqual([await status("read", { name }), await status("write", { name, text: "" })], [403, 403], name);
  }
  assert.equal(await status("write", { name: "hit.rule", text: "" }), 409);
  assert.equal(await status("write", { name: "new.rule", text: "" }, { Origin: "http://elsewhere.invalid" }), 403);
  assert.equal(await status("files", null, { Host: "elsewhere.invalid" }), 404);
  assert.equal(await status("/files"), 404);
  assert.equal(await status("write", {}, { "Content-Length": 1e9 }), 413);
  assert.equal(await status("write", { name: "new.rule", text: "#".repeat(5e6) }), 413);
  assert.deepEqual([desk.read("game/hit.rule"), desk.read("outside/secret.rule"), existsSync(desk.path("game/new.rule"))], [HIT, HIT, false]);
});
