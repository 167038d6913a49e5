// The analysis that is run: the work's own, with what is being tried written into it.

import type { Description, Edit, Entry, Question, Role } from "./calls";
import { askNow } from "./engines";
import { baseName, fields, folderOf, normalised, type Pin, type Setting, STUDY_KEYS, textOf, type Work } from "./work";

const MOST_CHARTS = 6;
const PINNED = "pinned/";

export function analysisName({ main }: Work): string {
  return main.replace(/\.rule$/i, ".toml");
}

/** As the files have it. */
export function ownQuestion(work: Work): Question {
  const isRule = analysisName(work) !== work.main;
  const text = isRule ? `rule = ${JSON.stringify(baseName(work.main))}\n` : (textOf(work.files, work.main) ?? "");
  return { files: work.files, name: analysisName(work), text, rolls: [] };
}

export function keysOf(text: string): Entry {
  return askNow("readAnalysis", { text });
}

/** Each parameter as the controls show it. */
export function settingsOf(work: Work, { params }: Description): Setting[] {
  return params.map(({ name, role, value, values }) => {
    const tried = work.trying.settings.find((setting) => setting.name === name);
    return tried ?? { name, role, value: role === "held" ? value : values };
  });
}

/** The analysis's own method, but that the page never rolls what it can solve unless it is told to. */
export function methodOf(work: Work, keys: Entry): string {
  return work.trying.dice.method ?? (keys.method === "exact" || keys.method === "simulate" ? keys.method : "auto");
}

export function questionOf(work: Work, description: Description): Question {
  const own = ownQuestion(work);
  const { measures, studies, dice } = work.trying;
  const keys = keysOf(own.text);
  const paramOf = (name: string) => description.params.find((param) => param.name === name);
  const settings = work.trying.settings.filter(({ name }) => paramOf(name));
  const edits: Edit[] = [{ edit: "set", key: "method", value: methodOf(work, keys) }];
  if (dice.trials) edits.push({ edit: "remove", key: "precision" }, { edit: "set", key: "trials", value: dice.trials });
  if (dice.seed) edits.push({ edit: "set", key: "seed", value: /^\d{1,15}$/.test(dice.seed) ? Number(dice.seed) : dice.seed });
  for (const { name, value } of settings) {
    if (description.sides.includes(name)) edits.push({ edit: "remove", key: name });
    if (paramOf(name)?.byCase === null) edits.push({ edit: "set", table: "sweep", key: name, value });
  }
  for (const [key, value] of measures) edits.push({ edit: "set", table: "measures", key, value });
  for (const [key, value] of studies) edits.push({ edit: "add", key, value });
  if (!Object.hasOwn(keys, "policy")) edits.push(...policyOf(work, description));
  // The author's words are about the author's settings.
  if (settings.length + measures.length > 0) edits.push({ edit: "remove", key: "answer" });
  if (measures.length > 0 || settings.some(({ name, role }) => role !== "held" || paramOf(name)?.role !== "held")) {
    const names = [...new Set([...measures.map(([name]) => name).reverse(), ...Object.keys(fields(keys.measures))])];
    const charts = chartsFor(settingsOf(work, description), names, description);
    edits.push({ edit: "remove", key: "chart" }, ...charts.map((value): Edit => ({ edit: "add", key: "chart", value })));
  }
  return { ...own, text: askNow("editAnalysis", { text: own.text, edits }) };
}

/** `null` if that would save nothing, or if solving may take long. */
export function withFirstChartOnly(question: Question): Question | null {
  const { chart, method } = keysOf(question.text);
  if (!Array.isArray(chart) || chart.length < 2 || method === "exact") return null;
  const edits = chart.slice(1).map((): Edit => ({ edit: "removeEntry", key: "chart", index: 1 }));
  return { ...question, text: askNow("editAnalysis", { text: question.text, edits }) };
}

/** A rule with choices shows its best play unasked, in the cell nearest the defaults. */
function policyOf(work: Work, description: Description): Edit[] {
  const { params, sides } = description;
  const settings = settingsOf(work, description);
  if (!settings.some(({ name, role, value }) => sides.includes(name) && (role !== "held" || value === "best"))) return [];
  const swept = params.filter(({ name, byCase }) => byCase === null && settings.some((it) => it.name === name && it.role !== "held"));
  const at = Object.fromEntries(swept.map(({ name, value }) => [name, sides.includes(name) ? "best" : value]));
  return [{ edit: "add", key: "policy", value: swept.length > 0 ? { at } : {} }];
}

/** With nothing swept there are none, and the engines choose. */
function chartsFor(settings: Setting[], measures: string[], { outputs }: Description): Entry[] {
  const named = (...roles: Role[]) => roles.flatMap((role) => settings.filter((it) => it.role === role).map(({ name }) => name));
  const [x, ...rest] = named("across", "down", "series", "panels");
  if (x === undefined) return [];
  const [y, series] = [named("down"), named("series")].map((names) => names.find((name) => name !== x));
  const without = (shown?: string) => rest.filter((name) => name !== shown);
  const ofNumber = (subject: Entry): Entry =>
    y ? { kind: "heatmap", ...subject, x, y, panels: without(y) } : { kind: "lines", ...subject, x, series, panels: without(series) };
  const ofOutput = ({ name: output, kind }: Description["outputs"][number]): Entry[] => {
    const asNumber = measures.length > 0 ? [] : [ofNumber({ output })];
    if (kind === "truth") return asNumber;
    if (kind === "number") return [...asNumber, { kind: "distribution", output, series: named("series")[0] }];
    return [y ? { kind: "grid", output, x, y, panels: without(y) } : { kind: "bars", output, y: x, panels: rest }];
  };
  const charts = [...measures.map((measure) => ofNumber({ measure })), ...outputs.filter((it) => it.isRecorded).flatMap(ofOutput)];
  const isGiven = ([, value]: [string, unknown]) => value !== undefined && String(value) !== "";
  return charts.slice(0, MOST_CHARTS).map((chart) => Object.fromEntries(Object.entries(chart).filter(isGiven)));
}

export function pinOf(work: Work, description: Description, files: Work["files"]): Pin {
  const held = settingsOf(work, description).filter(({ role }) => role === "held");
  return { files, text: questionOf(work, description).text, held: held.map(({ name, value }) => [name, value]) };
}

/** Both sides of a comparison have the same cases, so a change to those would show as none. */
export function hasOtherCases(pin: Pin, now: Question): boolean {
  const cases = ({ files, text }: Pin | Question) => {
    const { cases: name } = keysOf(text);
    return typeof name === "string" ? name + textOf(files, normalised(folderOf(now.name) + name).replace(/#[^/]*$/, "")) : "";
  };
  return cases(pin) !== cases(now);
}

/** The pinned rule against the present one, over the cells that are swept now. */
export function againstPin(work: Work, pin: Pin, description: Description, now: Question): Question {
  const [folder, pinned, present] = [folderOf(now.name), keysOf(pin.text), keysOf(now.text)];
  const up = "../".repeat(folder.split("/").length - 1);
  const path = normalised(folder + String(pinned.rule));
  const isOwn = [path, `${path}.rule`].some((name) => textOf(pin.files, name) !== undefined);
  const edits: Edit[] = [...STUDY_KEYS, "chart", "answer"].map((key) => ({ edit: "remove", key }));
  edits.push({ edit: "set", key: "rule", value: isOwn ? up + PINNED + path : pinned.rule });
  const change: string[] = [];
  const named = (keys: Entry, name: string) => Object.hasOwn(fields(keys.sweep), name) || (description.sides.includes(name) && Object.hasOwn(keys, name));
  for (const { name, role, value } of settingsOf(work, description)) {
    const before = pin.held.find(([own]) => own === name)?.[1];
    // One that neither side names has each rule's own default.
    if (role !== "held" || before === undefined || before === value || !(named(pinned, name) || named(present, name))) continue;
    if (description.sides.includes(name)) edits.push({ edit: "remove", key: name });
    edits.push({ edit: "set", table: "sweep", key: name, value: before });
    change.push(`${name}=${value}`);
  }
  edits.push({ edit: "add", key: "compare", value: { title: "Since the pin", against: present.rule, change, before: "Pinned", after: "Now" } });
  const files = [...now.files, ...pin.files.map(([name, text]): [string, string] => [PINNED + name, text])];
  return { ...now, files, text: askNow("editAnalysis", { text: now.text, edits }) };
}

/** The quick line's rolls, which commas or semicolons part outside any brackets. */
export function rollsIn(line: string): string[] {
  const rolls = [""];
  let depth = 0;
  for (const letter of line) {
    depth += Number("([{".includes(letter)) - Number(")]}".includes(letter));
    if (depth <= 0 && ",;".includes(letter)) rolls.push("");
    else rolls[rolls.length - 1] += letter;
  }
  // Plain dice may also stand side by side, as in `3d6 2d10 d20`.
  const apart = (roll: string) => (/^(\d*d\d\S*\s+)+\d*d\d\S*$/.test(roll) && !/[-+*/<>=]\s/.test(roll) ? roll.split(/\s+/) : [roll]);
  return rolls.map((roll) => roll.trim()).filter(Boolean).flatMap(apart);
}
