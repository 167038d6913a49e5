// A form for each study. It makes the entry that an analysis would have.

import { keysOf, ownQuestion, settingsOf } from "./analysis";
import type { Description, Entry } from "./calls";
import { button, byId, dialog, h, labelled, select, textInput } from "./dom";
import { askNow } from "./engines";
import { measuresOf } from "./measures";
import type { Session } from "./session";
import { fields, folderOf, isSheet, STUDY_KEYS } from "./work";

type Choices = [string, string][];

/** Its label, and its choices or an example of what to type. A label in brackets may be left empty. */
type Field = [label: string, takes: Choices | string];

interface Form {
  key: string;
  name: string;
  question: string;
  fields: Field[];
  /** From the fields' values, in their order. Empty ones are left out afterwards. */
  entry(values: string[]): Entry;
}

function forms(session: Session, description: Description): Form[] {
  const { work } = session;
  const own = description.params.filter(({ byCase }) => byCase === null);
  const params: Choices = own.map(({ name, title }) => [name, title]);
  const plain = description.outputs.flatMap(({ name, title, kind, labels }): Choices => {
    if (kind === "label") return labels.map((label) => [`chance(${name} == "${label}")`, `${title}: the chance of ${label}`]);
    return kind === "list" ? [] : [kind === "number" ? [`mean(${name})`, `${title}: its average`] : [`chance(${name})`, `${title}: its chance`]];
  });
  const measure: Field = ["Measure", [...measuresOf(session).map(([name]): [string, string] => [name, name]), ...plain]];
  const folder = folderOf(work.main);
  const sheets = work.files.filter(([name]) => isSheet(name) && name.startsWith(folder)).map(([name]): [string, string] => [name.slice(folder.length), name]);
  const swept = settingsOf(work, description).filter(({ role }) => role !== "held").map(({ name }) => name);
  const heldAt = (...free: string[]) => Object.fromEntries(own.filter(({ name }) => swept.includes(name) && !free.includes(name)).map(({ name, value }) => [name, value]));
  const valuesOf = (name: string) => own.find((param) => param.name === name)?.values ?? "all";
  const sides: Field[] = [["Our side", params], ["Their side", [...params.slice(1), ...params.slice(0, 1)]], ["Our share of the game", measure[1]]];
  const roster = ([ours = "", theirs = "", share]: string[]) => ({ measure: share, sides: [ours, theirs], at: { ...heldAt(ours, theirs), [ours]: valuesOf(ours), [theirs]: valuesOf(theirs) } });
  const shift = (by: string) => (/^[+-]\s*\d/.test(by) ? `${by[0]}=${by.slice(1)}` : `=${by}`);
  return [
    { key: "compare", name: "Compare", question: "What does a change do?", fields: [["Change", params], ["To a value, or by +1 or -1", "+1"], measure],
      entry: ([name, by = "", measure]) => ({ change: name + shift(by), measure }) },
    { key: "sensitivity", name: "Sensitivity", question: "Which parameter matters most?", fields: [measure, ["(Priced in)", [["", "nothing"], ...params]], ["(A table whose numbers to try)", "units"]],
      entry: ([measure, unit, knobs]) => ({ measure, unit, knobs }) },
    { key: "tune", name: "Tune", question: "What should I set it to?", fields: [["Parameter to set", params], measure, ["Target: a number, a range, max or min", "50%"]],
      entry: ([name = "", measure, target]) => ({ measure, target, top: 5, at: { ...heldAt(name), [name]: valuesOf(name) } }) },
    { key: "target", name: "Target", question: "Does it stay within bounds?", fields: [measure, ["(At least)", "40%"], ["(At most)", "60%"]],
      entry: ([measure, at_least, at_most]) => ({ measure, at_least, at_most }) },
    { key: "matchups", name: "Matchups", question: "Which unit is too strong?", fields: sides, entry: roster },
    { key: "balance", name: "Balance", question: "What should each unit cost?", fields: [...sides, ["Column to adjust", "units.Cost"], ["(Row that keeps its value)", "Spearman"]],
      entry: (values) => ({ ...roster(values), adjust: values[3], keep: values[4] }) },
    { key: "playtest", name: "Playtest", question: "Does a log of real play fit the rule?", fields: [["The log: add it as a file first", sheets]],
      entry: ([log]) => ({ log, at: heldAt() }) },
  ];
}

function askFor(form: Form, session: Session): void {
  const inputs = form.fields.map(([label, takes]) => {
    const name = label.replace(/^\((.*)\)$/, "$1 (optional)");
    const input = typeof takes === "string" ? textInput(name, "", takes) : select(name, takes);
    input.required = name === label;
    return [name, input] as const;
  });
  const element = h("form", { method: "dialog" }, ...inputs.map(([name, input]) => labelled(name, input)), h("button", { className: "primary" }, "Run the study"));
  // A chance of 60 is surely meant as 60%, but that is for the user to say.
  element.oninput = () => {
    const chosen = inputs.find(([name]) => name === "Measure")?.[1].value ?? "";
    const isChance = /^chance\([^()]*\)$/.test(measuresOf(session).find(([name]) => name === chosen)?.[1] ?? chosen);
    for (const [, input] of inputs.filter(([name]) => /^(Target|At )/.test(name))) {
      input.setCustomValidity(isChance && Number(input.value) > 1 ? `For a chance, write ${input.value}%` : "");
    }
  };
  element.onsubmit = () => {
    const isGiven = ([, value]: [string, unknown]) => !['""', "{}", undefined].includes(JSON.stringify(value));
    const entry = Object.entries(form.entry(inputs.map(([, input]) => input.value.trim()))).filter(isGiven);
    session.work.trying.studies.push([form.key, Object.fromEntries(entry)]);
    byId("studies").dataset.isAwaited = "yes";
    session.changed("files");
  };
  dialog(form.question, element);
}

export function drawStudies(session: Session, description: Description): void {
  const { trying } = session.work;
  const all = forms(session, description);
  const row = (key: string, entry: Entry, drop: () => void) => {
    const name = all.find((form) => form.key === key)?.name ?? "Best play";
    const remove = button("Remove", () => {
      drop();
      session.changed("files");
    }, "link");
    remove.ariaLabel = `Remove ${name}`;
    return h("li", {}, h("span", {}, h("b", {}, name), " ", h("code", {}, String(entry.change ?? entry.measure ?? entry.log ?? ""))), remove);
  };
  const keys = keysOf(ownQuestion(session.work).text);
  const removeKept = (key: string, index: number) => {
    const { name, text } = ownQuestion(session.work);
    session.editFile(name, askNow("editAnalysis", { text, edits: [{ edit: "removeEntry", key, index }] }));
  };
  const kept = STUDY_KEYS.flatMap((key) => [keys[key] ?? []].flat().map((entry, index) => row(key, fields(entry), () => removeKept(key, index))));
  byId("study-list").replaceChildren(...kept, ...trying.studies.map(([key, entry], at) => row(key, entry, () => trying.studies.splice(at, 1))));
  const opener = ({ key, name, question }: Form) => {
    const open = () => forms(session, description).filter((form) => form.key === key).forEach((form) => askFor(form, session));
    return Object.assign(button(name, open), { title: question });
  };
  const holder = byId("study-forms");
  const shape = JSON.stringify(description);
  if (holder.dataset.shape !== shape) holder.replaceChildren(...all.map(opener));
  holder.dataset.shape = shape;
}
