// Each part of the screen, used as a person would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Desk, HIT, launch, ROOT } from "./driver.mjs";

const browser = await launch();
after(() => browser.close());

async function withRule(t, rule = HIT) {
  const desk = new Desk(t, browser);
  const bench = await desk.open(await desk.site());
  await bench.choose("A new rule");
  await bench.write(rule);
  t.after(() => assert.deepEqual(bench.errors, []));
  return { desk, bench, page: bench.page };
}

test("it opens on a working example, and every example in the gallery draws a chart", async (t) => {
  const desk = new Desk(t, browser);
  const bench = await desk.open(await desk.site());
  assert.match(await bench.text(".cm-content"), /param attack/);
  assert.match(await bench.text("#figures .measures"), /41\.67%/);
  await bench.click("Open");
  const titles = await bench.page.locator(".cards b").allInnerTexts();
  await bench.click("Close");
  assert.ok(titles.length > 35);
  for (const title of titles) {
    await bench.click("Open");
    await bench.page.locator(".cards button").filter({ hasText: title }).first().click();
    await bench.page.waitForSelector("#figures svg, .mistake");
    assert.equal(await bench.text("#mistakes"), "", title);
  }
  assert.deepEqual(bench.errors, []);
});

test("the quick line takes one roll or several, and leaves the work alone", async (t) => {
  const { bench } = await withRule(t);
  await bench.field("Quick roll").fill("4d6kh3");
  await bench.shows("#figures .answer", "12.24");
  for (const line of ["3d6, 2d10; max(d20, d20)", "3d6 2d10 d20"]) {
    await bench.field("Quick roll").fill(line);
    await bench.settled();
    assert.match(await bench.page.locator("#figures svg").first().textContent(), /3d6.*2d10.*d20/s);
  }
  await bench.field("Quick roll").fill("");
  await bench.shows("#figures .answer", "33.33%");
});

test("the editor colours, completes, describes, and underlines every mistake", async (t) => {
  const { bench, page } = await withRule(t);
  assert.deepEqual([await bench.text(".tok-keyword"), await bench.text(".tok-atom")], ["param", "d6"]);
  await page.keyboard.type("output twice = 2 * bo");
  await bench.shows(".cm-tooltip-autocomplete", "bonus");
  await page.locator(".cm-tooltip-autocomplete li").first().click();
  await bench.shows("#figures", "twice");
  const line = await page.locator(".cm-line", { hasText: "param bonus" }).locator(".tok-keyword").first().boundingBox();
  await page.mouse.move(line.x + line.width + 25, line.y + 6);
  await bench.shows(".described", "The attacker's bonus.");

  await bench.write(`${HIT}output a = bonsu\noutput b = flor(d6)\n`);
  assert.deepEqual(await page.locator(".cm-lintRange-error").allInnerTexts(), ["bonsu", "flor"]);
  assert.match(await bench.text("#mistakes"), /line 6.*did you mean bonus/s);
  // The last good figures stay, and look stale.
  assert.match(await bench.text("#figures"), /33\.33%/);
  await page.waitForFunction(() => getComputedStyle(document.querySelector("#figures")).opacity < 1);
  await page.locator(".cm-lintRange-error").first().hover();
  await bench.shows(".cm-diagnostic", "did you mean");
});

test("a control is held, or swept across, down or as series", async (t) => {
  const { bench, page } = await withRule(t, HIT.replace("## Does", "## In cover?\nparam cover = false\n## Does").replace(">= 5", ">= 5 + cover"));
  await bench.field("The attacker's bonus").press("ArrowRight");
  await bench.shows("#figures .answer", "50%");
  await bench.field("In cover?").selectOption("true");
  await bench.shows("#figures .answer", "33.33%");
  await bench.field("The attacker's bonus: hold or sweep").selectOption("across");
  await bench.shows("#figures .answer", "from 16.67% to 83.33%");
  await bench.field("In cover?: hold or sweep").selectOption("series");
  await bench.shows("#figures .answer", "from 16.67% to 100%");
  assert.equal(await page.locator("#figures svg polyline").count(), 4);
  await bench.field("In cover?: hold or sweep").selectOption("down");
  await bench.shows("#figures svg", "83.3%");
  await bench.field("The attacker's bonus: values").fill("0..1");
  await bench.shows("#figures .answer", "from 16.67% to 50%");
  await bench.click("Reset");
  await bench.shows("#figures .answer", "is 33.33%");
});

test("an example's own answer gives way as soon as its words could be false", async (t) => {
  const desk = new Desk(t, browser);
  const url = await desk.site();
  for (const [selector, key] of [[".knob.held [type=range]", "ArrowRight"], [".cm-content", " "]]) {
    const bench = await desk.open(url);
    await bench.choose("When should a player stop drawing?");
    assert.match(await bench.text("#figures .answer"), /^At about 6 gold/);
    await bench.page.locator(selector).first().press(key);
    await bench.shows("#figures .answer", "runs from");
  }
});

test("a measure is built or typed, and a trial is shown for an outcome", async (t) => {
  const { bench } = await withRule(t, "output total = 2d6\n");
  await bench.click("Add a measure");
  await bench.submit({ Question: ">=", Number: "10" });
  assert.match(await bench.text("#figures .measures"), /Total at least 10\s+16\.67%/);
  await bench.click("Add a measure");
  await bench.submit({ Formula: "mean(total) / 2", Name: "half" });
  assert.match(await bench.text("#figures .measures"), /Half\s+3\.5/);
  await bench.click("Show me a trial with 12");
  await bench.shows("dialog .story", /6.*6.*12/s);
});

test("what was kept can be removed, and a mistake in it is shown in its own line", async (t) => {
  const { bench, page } = await withRule(t);
  await bench.click("Tune");
  await bench.field("Target: a number, a range, max or min").fill("60");
  assert.equal(await page.locator("dialog input").evaluate((it) => it.validationMessage), "For a chance, write 60%");
  await bench.submit({ "Target: a number, a range, max or min": "60%" });
  await bench.field("The attacker's bonus: value").fill("3");
  await bench.click("Reset");
  await bench.settled();
  assert.match(await bench.text("#study-list"), /Tune/);
  await bench.field("The attacker's bonus: value").fill("4");
  await bench.click("Keep");
  await bench.settled();
  await bench.click("Remove Tune");
  await bench.settled();
  assert.equal(await bench.text("#studies"), "");
  await page.locator("#trials").fill("500");
  await bench.click("my_rule.rule");
  await bench.write(HIT.replaceAll("bonus", "edge"));
  await page.locator("#mistakes button").click();
  assert.equal(await bench.text(".cm-lintRange-error"), "bonus");
});

test("a simulation sharpens while one watches, and a newer edit cancels it", async (t) => {
  const { bench, page } = await withRule(t);
  await page.locator("#method").selectOption("simulate");
  await page.locator("#trials").fill("1e12");
  const trials = async () => Number(/([\d,]+) trials/.exec(await bench.text(".method"))[1].replaceAll(",", ""));
  await bench.shows(".method", /\d{3},\d{3},\d{3} trials/);
  const earlier = await trials();
  while ((await trials()) === earlier);
  assert.ok((await trials()) > earlier);
  await page.locator("#trials").fill("5000");
  await bench.settled();
  assert.equal(await trials(), 5000);
});

test("a pin shows each later edit as before and after", async (t) => {
  const { bench } = await withRule(t);
  await bench.click("Pin");
  await bench.write(HIT.replace(">= 5", ">= 4"));
  assert.match(await bench.text("#pinned"), /33\.33% \(Pinned\) to 50\.00% \(Now\)/);
  await bench.field("The attacker's bonus: value").fill("2");
  await bench.shows("#pinned", "33.33% (Pinned) to 83.33% (Now)");
  await bench.click("Unpin");
  await bench.settled();
  assert.equal(await bench.text("#pinned"), "");
});

test("compare, sensitivity, tune, a target and a playtest are asked by form", async (t) => {
  const { bench, page } = await withRule(t);
  await page.locator("#picker").setInputFiles({ name: "log.csv", mimeType: "text/csv", buffer: Buffer.from("Hit,Count\nyes,90\nno,10\n") });
  await bench.shows("#tabs", "log.csv");
  for (const [study, values, finding] of [
    ["Compare", { "To a value, or by +1 or -1": "+1" }, /changes by \+16\.67 percentage points/],
    ["Sensitivity", {}, /moves it most is “The attacker's bonus” going from 0 to 1/],
    ["Tune", { "Target: a number, a range, max or min": "2/3" }, /meets the target: the one with “The attacker's bonus” at 2/],
    ["Target", { "At least (optional)": "40%" }, /MISSED/],
    ["Playtest", {}, /The log does not fit the rule/],
  ]) {
    await bench.settled();
    await bench.click(study);
    await bench.submit(values);
    assert.match(await bench.text("#studies"), finding);
    await bench.click(`Remove ${study}`);
  }
});

const ROSTER = `table units from "units.csv"
param a = "Orc" in rows(units)
param b = "Elf" in rows(units)
fn force(unit) = unit.power / unit.cost
output won = happens(force(units[a]) / (force(units[a]) + force(units[b])))
`;

test("a rule with choices shows its policy, and what skill is worth", async (t) => {
  const { bench, page } = await withRule(t, readFileSync(`${ROOT}/tests/rules/choices/last_of_three.rule`, "utf8"));
  await bench.shows("#studies", "averages 4.666667");
  await bench.shows("#studies", "yes when score is 4 or less, no from 5 up");
  await bench.shows("#studies svg", "The best option");
  await page.locator("[data-condition]").first().click();
  await bench.shows("dialog .story", "as best play");
  await bench.click("Close");
  await bench.click("Pin");
  await bench.field("How the player chooses").selectOption("habit");
  await bench.shows("#pinned", "4.625 (Now)");
  await bench.settled();
  assert.equal(await bench.text("#studies"), "");
});

test("a dropped sheet is edited as a grid, and its roster is ranked and balanced", async (t) => {
  const { bench, page } = await withRule(t);
  const dataTransfer = await page.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(["Unit;Power;Cost\r\nOrc;1;10\r\nElf;3;10\r\n"], "units.csv"));
    return data;
  });
  await page.dispatchEvent("#results", "drop", { dataTransfer });
  await bench.field("B3").waitFor();
  await bench.click("my_rule.rule");
  await bench.write(ROSTER);
  assert.match(await bench.text("#figures .answer"), /25%/);
  await bench.click("units.csv");
  await bench.field("B3").fill("4");
  await bench.shows("#figures .answer", "20%");
  await bench.field("A4").evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "Troll\t2\t10\nImp\t1\t5\n");
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await bench.shows("#controls", "Imp");
  await bench.settled();
  await bench.click("Matchups");
  await bench.submit({});
  assert.match(await bench.text("#studies"), /Elf is the strongest/);
  await bench.click("Balance");
  await bench.submit({ "Column to adjust": "units.Cost", "Row that keeps its value (optional)": "Orc" });
  assert.match(await bench.text("#studies"), /Elf from 10 to 40, Troll from 10 to 20 and Imp from 5 to 10/);
});

test("any sheet of a workbook can be looked at, and copied to be edited", async (t) => {
  const { desk, bench, page } = await withRule(t);
  desk.run("roll", "d4", "--format", "xlsx", "--out", "book");
  await page.locator("#picker").setInputFiles(desk.path("book/tables.xlsx"));
  await bench.shows("#sheet", "A workbook");
  await bench.field("Sheet").selectOption("summary");
  await page.waitForFunction(() => !document.querySelector("#sheet").inert);
  await bench.click("Copy this sheet to edit it");
  await bench.shows("#tabs", "tables.csv");
  await page.waitForFunction(() => !document.querySelector("#sheet select"));
  const cells = await page.locator("#sheet input").evaluateAll((all) => all.map((it) => it.value));
  assert.ok(["output", "mean", "=2.5"].every((it) => cells.includes(it)), String(cells));
});

test("charts, tables, a page, a link and files are taken away, and each works", async (t) => {
  const desk = new Desk(t, browser);
  const bench = await desk.open(await desk.site());
  await bench.field("The defender's strength: hold or sweep").selectOption("held");
  await bench.field("The defender's strength: value").fill("5");
  await bench.shows("#figures .answer", "from 0% to 58.33%");
  await bench.settled();
  const names = ["attacker_wins-lines.svg", "attacker_wins-lines.png", "measures.csv", "fight.html", "fight.zip"];
  const [svg, png, csv, page, zip] = await bench.takeAway(...names);
  assert.equal(png.readUInt32BE(16), 2 * /width="(\d+)"/.exec(svg)[1]);

  desk.write("fight.zip", zip);
  execFileSync("python3", ["-m", "zipfile", "-e", "fight.zip", "."], { cwd: desk.folder });
  await bench.click("Take away");
  desk.run(...(await bench.text("dialog pre")).split(" ").slice(1));
  assert.equal(desk.read("output/fight/measures.csv"), String(csv));
  const comments = readFileSync(`${ROOT}/src/cli/authoring/starter.toml`, "utf8").match(/^#.*/gm);
  assert.deepEqual(comments.filter((comment) => !desk.read("fight.toml").includes(comment)), []);

  desk.write("fight.html", page);
  await bench.page.waitForFunction(() => document.querySelector("[aria-label=Link]").value);
  for (const url of [await bench.field("Link").inputValue(), `file://${desk.path("fight.html")}`]) {
    assert.match(await (await desk.open(url)).text("#figures .answer"), /from 0% to 58\.33%/);
  }
});

test("markup in any name stays text", async (t) => {
  const markup = "</script><!--<img src=x onerror=alert(1)>";
  const desk = new Desk(t, browser);
  desk.write("<b>.csv", `Unit,Power\n${markup},1\nb,2\n`);
  desk.write("<i>.rule", `## ${markup}\n\ntable t from "<b>.csv"\n## ${markup}\nparam u = "b" in rows(t)\n## ${markup}\noutput x = if d2 > t[u] then "${markup}" else u\n`);
  desk.write("a.toml", `title = "${markup}"\nanswer = "${markup} SETUP_IN_JSON"\nrule = "<i>.rule"\n[sweep]\nu = "all"\n`);
  desk.run("share", "a.toml", "--out", "a.html");
  const bench = await desk.open(`file://${desk.path("a.html")}`);
  assert.deepEqual([await bench.text("#figures h2"), await bench.text(".knob .title")], [markup, markup]);
  await bench.page.locator("[data-condition]").first().click();
  await bench.shows("dialog .story", "x");
  await bench.click("Close");
  desk.write("again.html", (await bench.takeAway("a.html"))[0]);
  for (const it of [bench, await desk.open(`file://${desk.path("again.html")}`)]) {
    assert.equal(await it.page.locator("img, b:empty, i").count(), 0);
    assert.deepEqual([await it.text("#figures .answer"), it.errors], [`${markup} SETUP_IN_JSON`, []]);
  }
});

test("axe finds no fault on a phone or a desktop, in light or dark, and the keyboard reaches all", async (t) => {
  const desk = new Desk(t, browser);
  const [url, axe] = [await desk.site(), readFileSync(`${ROOT}/node_modules/axe-core/axe.min.js`, "utf8")];
  for (const [width, colorScheme] of [[390, "light"], [390, "dark"], [1280, "light"], [1280, "dark"]]) {
    const bench = await desk.open(url, await desk.context({ viewport: { width, height: 800 }, colorScheme }));
    await bench.page.evaluate(axe);
    for (const opener of [null, "Open", "Take away", "Add a measure", "Balance"]) {
      if (opener) await bench.page.getByRole("button", { name: opener, exact: true }).press("Enter");
      const found = await bench.page.evaluate(async () => (await globalThis.axe.run()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`));
      assert.deepEqual(found, [], `${width} ${colorScheme} ${opener}`);
      await bench.page.keyboard.press("Escape");
    }
    assert.equal(await bench.page.evaluate(() => document.documentElement.scrollWidth), width);
    await bench.page.locator("#open").focus();
    let presses = 0;
    while (presses++ < 60 && !(await bench.page.evaluate(() => document.activeElement.matches(".plot")))) await bench.page.keyboard.press("Tab");
    await bench.page.keyboard.press("ArrowRight");
    assert.match(await bench.text("#hint"), /Attacker wins/);
  }
});
