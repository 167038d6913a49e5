// The page's figures are the command line's.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after, test } from "node:test";
import { Desk, launch, ROOT } from "./driver.mjs";

const browser = await launch();
after(() => browser.close());

const rulesIn = (game, folder) => readdirSync(`${ROOT}/${folder}/rules`).filter((it) => it.endsWith(".rule")).map((it) => `${game}/${it.slice(0, -5)}`);
const RULES = [...rulesIn("dba", "analyses/dba"), ...rulesIn("eia", "analyses/eia"), ...rulesIn("cookbook", "cookbook")];

/** Counts and fractions are equal. A decimal's last digit may differ between platforms. */
function assertSame(found, expected, name) {
  const [ours, theirs] = [found, expected].map((table) => table.split(/[,\n]/));
  assert.equal(ours.length, theirs.length, name);
  ours.forEach((cell, at) => {
    const isNear = cell.includes(".") && Math.abs(cell - theirs[at]) <= 1e-12 * Math.abs(cell);
    assert.ok(cell === theirs[at] || isNear, `${name}: ${cell} against ${theirs[at]}`);
  });
}

test("every built-in rule gives the same counts and exact odds, with one worker and with two", async (t) => {
  const desk = new Desk(t, browser);
  const stem = (rule) => rule.replace("/", "_");
  // Three chunks, of which the last is not whole.
  RULES.forEach((rule) => desk.write(`game/${stem(rule)}.toml`, `title = "${rule}"\nrule = "${rule}"\ntrials = 140_000\nseed = 7\n`));
  desk.run("run", "game", "--method", "both", "--format", "csv");
  const { url } = await desk.serve("game");
  assert.ok(RULES.length > 30);
  for (const workers of [1, 2]) {
    const bench = await desk.open(url, await desk.context({ workers }));
    for (const rule of RULES) {
      await bench.choose(rule);
      await bench.page.locator("#method").selectOption("both");
      await bench.settled();
      const [table] = await bench.takeAway("probabilities.csv");
      assertSame(String(table), desk.read(`output/${stem(rule)}/probabilities.csv`), `${rule} on ${workers}`);
    }
    assert.deepEqual(bench.errors, []);
  }
});

test("a sweep's cells, ratios and a precision are the same, however they are shared out", async (t) => {
  const desk = new Desk(t, browser);
  const start = `rule = "eia/revolt"\nmethod = "simulate"\n`;
  const sweep = `[sweep]\ntarget = "all"\nmax_tries = [2, 5]\n[measures]\ncost = "mean(pp_spent) / chance(revolt)"\n`;
  desk.write("game/long.toml", `${start}trials = 900_001\n${sweep}`);
  desk.write("game/precise.toml", `${start}precision = "0.2%"\n${sweep}`);
  desk.run("run", "game");
  const bench = await desk.open((await desk.serve("game")).url, await desk.context({ workers: 5 }));
  for (const name of ["long", "precise"]) {
    await bench.choose(`${name}.toml`);
    const tables = await bench.takeAway("probabilities.csv", "measures.csv");
    ["probabilities", "measures"].forEach((it, at) => assertSame(String(tables[at]), desk.read(`output/${name}/${it}.csv`), name));
  }
});
