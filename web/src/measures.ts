// Measures, built from an output and a condition, or typed.

import { keysOf, ownQuestion } from "./analysis";
import type { Description, Output } from "./calls";
import { button, byId, dialog, h, labelled, select, textInput } from "./dom";
import type { Session } from "./session";
import { fields } from "./work";

const NUMBER_QUESTIONS: [string, string][] = [["mean", "its average"], [">=", "the chance of at least"], ["<=", "the chance of at most"], ["==", "the chance of exactly"], ["median", "its median"]];

/** The analysis's own, and then those being tried. */
export function measuresOf({ work }: Session): [string, string][] {
  const own = Object.entries(fields(keysOf(ownQuestion(work).text).measures));
  return [...new Map([...own.map(([name, formula]): [string, string] => [name, String(formula)]), ...work.trying.measures])];
}

export function drawMeasures(session: Session): void {
  const { trying } = session.work;
  const row = ([name, formula]: [string, string]) => {
    const remove = button("Remove", () => {
      trying.measures = trying.measures.filter(([own]) => own !== name);
      session.changed("files");
    }, "link");
    remove.ariaLabel = `Remove ${name}`;
    return h("li", {}, h("span", {}, h("b", {}, name), " ", h("code", {}, formula)), trying.measures.some(([own]) => own === name) && remove);
  };
  byId("measures").replaceChildren(...measuresOf(session).map(row));
}

function questionsAbout({ kind, labels }: Output): [string, string][] {
  if (kind === "label") return labels.map((label) => [label, `the chance of ${label}`]);
  return kind === "truth" ? [["yes", "the chance of yes"], ["no", "the chance of no"]] : NUMBER_QUESTIONS;
}

/** A name and a formula. */
function built({ name, kind }: Output, question: string, bound: string): [string, string] {
  if (kind === "label") return [question, `chance(${name} == "${question}")`];
  if (kind === "truth") return question === "yes" ? [name, `chance(${name})`] : [`not ${name}`, `chance(not ${name})`];
  if (question === "mean" || question === "median") return [`${question} ${name}`, `${question}(${name})`];
  const words = NUMBER_QUESTIONS.find(([own]) => own === question)?.[1].replace("the chance of ", "");
  return [`${name} ${words} ${bound}`, `chance(${name} ${question} ${bound})`];
}

export function askForMeasure(session: Session, description: Description): void {
  const outputs = description.outputs.filter(({ kind }) => kind !== "list");
  const output = select("Output", outputs.map(({ name, title }) => [name, title]));
  const [question, bound] = [select("Question", []), textInput("Number", "1")];
  const [name, formula] = [textInput("Name"), textInput("Formula")];
  const boundField = labelled("Number", bound);
  const fill = () => {
    const chosen = outputs[output.selectedIndex];
    boundField.hidden = chosen?.kind !== "number" || !question.value.endsWith("=");
    if (chosen) [name.value, formula.value] = built(chosen, question.value, bound.value);
  };
  const choose = () => {
    const chosen = outputs[output.selectedIndex];
    question.replaceChildren(...select("", chosen ? questionsAbout(chosen) : []).children);
    question.selectedIndex = 0;
    fill();
  };
  [output.onchange, question.onchange, bound.oninput] = [choose, fill, fill];
  choose();
  // The name that was proposed is that of another formula.
  let isNamed = false;
  name.oninput = () => (isNamed = true);
  formula.oninput = () => isNamed || (name.value = "");
  name.required = formula.required = true;
  const form = h("form", { method: "dialog" }, labelled("Output", output), labelled("Question", question), boundField,
    h("p", { className: "quiet" }, "Or type a formula of your own, with chance(…) and mean(…)."),
    labelled("Formula", formula), labelled("Name", name), h("button", { className: "primary" }, "Add the measure"));
  form.onsubmit = () => {
    const { trying } = session.work;
    trying.measures = [...trying.measures.filter(([own]) => own !== name.value), [name.value, formula.value]];
    session.changed("files");
  };
  dialog("A measure is one number for each setting", form);
}
