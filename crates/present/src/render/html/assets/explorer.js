// Shows the cell that the sliders choose. The data are written by explorer.rs.
/* global byId, chanceTexts, keep, kept, refreshHints, wilson */

/** @typedef {{name: string, labels: string[]}} Control */
/** @typedef {{name: string, title: string, when: string | null, isNumber: boolean}} Output */
/**
 * Values, counts, exact chances, the least of those that is known, and a summary.
 * @typedef {[string[], number[] | null, number[] | null, number, string | null]} Distribution
 */
/** @typedef {[[string, string][], Distribution[]]} Cell */
/**
 * @typedef {object} About
 * @property {Control[]} controls
 * @property {Output[]} outputs
 * @property {{title: string, formula: string}[]} measures
 * @property {string} view
 */

/** More values than this are joined into ranges. */
const MOST_BARS = 40;
/** In a long list, the values at either end are joined while they add up to less than this. */
const SLIGHT = 5e-4;

/**
 * Strings become text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * The sum from the first index to the last, both included.
 * @param {number[]} numbers
 * @param {number} first
 * @param {number} last
 */
function sum(numbers, first = 0, last = numbers.length - 1) {
  return numbers.slice(first, last + 1).reduce((total, number) => total + number, 0);
}

/**
 * The first and last index of the values that each bar stands for.
 * @param {number[]} weights
 * @returns {[number, number][]}
 */
function barRanges(weights) {
  if (weights.length <= MOST_BARS) return weights.map((_, index) => [index, index]);
  const slight = SLIGHT * sum(weights);
  const tailLength = (/** @type {number[]} */ ordered) => {
    let total = 0;
    return ordered.findIndex((weight) => (total += weight) >= slight);
  };
  const [start, end] = [tailLength(weights), weights.length - tailLength([...weights].reverse())];
  const width = Math.ceil((end - start) / MOST_BARS);
  /** @type {[number, number][]} */
  const ranges = start > 0 ? [[0, start - 1]] : [];
  for (let first = start; first < end; first += width) {
    ranges.push([first, Math.min(first + width, end) - 1]);
  }
  return end < weights.length ? [...ranges, [end, weights.length - 1]] : ranges;
}

/**
 * The chance of the values from one index to another.
 * @param {Distribution} distribution
 * @param {number} first
 * @param {number} last
 * @returns {Chance}
 */
function chanceOf([, counts, exacts, leastKnown], first, last) {
  // A sum of floats may miss 1, though nothing else is possible.
  const isAll = exacts?.every((chance, index) => chance === 0 || (index >= first && index <= last));
  const exact = exacts ? (isAll && leastKnown === 0 ? 1 : sum(exacts, first, last)) : undefined;
  if (!counts) return { value: exact ?? 0, exact };
  const [count, trials] = [sum(counts, first, last), sum(counts)];
  return { value: count / trials, interval: wilson(count, trials), exact };
}

/**
 * @param {Output} output
 * @param {Distribution} distribution
 * @param {string} view
 */
function barTable(output, distribution, view) {
  const [values, counts, exacts, leastKnown] = distribution;
  /** @type {[number, number][]} */
  const ranges = output.isNumber ? barRanges(counts ?? exacts ?? []) : values.map((_, at) => [at, at]);
  const bars = ranges.map(([first, last]) => {
    if (output.isNumber && view === "at-least") {
      return { label: `≥ ${values[first]}`, chance: chanceOf(distribution, first, values.length - 1) };
    }
    if (output.isNumber && view === "at-most") {
      return { label: `≤ ${values[last]}`, chance: chanceOf(distribution, 0, last) };
    }
    const label = first === last ? values[first] : `${values[first]} to ${values[last]}`;
    return { label, chance: chanceOf(distribution, first, last) };
  });
  // Labels keep one scale, so that their bars can be compared as a slider moves.
  const longest = output.isNumber ? Math.max(...bars.map((bar) => bar.chance.exact ?? bar.chance.value)) : 1;
  const rows = bars.map(({ label, chance }) => {
    const [text, certainty] = chanceTexts(chance, leastKnown);
    const bar = element("div", "bar");
    bar.style.width = `${(100 * (chance.exact ?? chance.value)) / longest}%`;
    const cells = [element("td", "chance", text), element("td", "", bar), element("td", "certainty", certainty)];
    const row = element("tr", "", element("th", "", label), ...cells);
    row.dataset.hint = `${label}: ${text}\n${certainty}`;
    return row;
  });
  const table = element("div", "hinted", element("table", "", ...rows));
  table.tabIndex = 0;
  return table;
}

/**
 * @param {Output} output
 * @param {Distribution} distribution
 * @param {string} view
 */
function outputBlock(output, distribution, view) {
  const [values, counts, exacts, , summary] = distribution;
  const block = element("div", "output", element("h3", "", output.title));
  block.dataset.output = output.name;
  const remarks = [output.when && `In the trials in which ${output.when}`, summary];
  if (!counts && !exacts) remarks.push("No trial records it with these settings");
  else if (values.length === 0) remarks.push("It has too many values to show here");
  const said = remarks.filter(Boolean).map((remark) => `${remark}. `);
  block.append(element("p", "quiet", ...said));
  if ((counts || exacts) && values.length > 0) block.append(barTable(output, distribution, view));
  return block;
}

/**
 * @param {About} about
 * @param {Cell | null} cell
 * @param {string} view
 */
function cellBlocks(about, cell, view) {
  if (!cell) return [element("p", "", "The rule does not allow these settings.")];
  const [measures, distributions] = cell;
  const cards = measures.map(([value, certainty], index) => {
    const { title, formula } = about.measures[index];
    const card = element("div", "", title, element("b", "", value), element("span", "quiet", certainty));
    card.dataset.hint = formula;
    return card;
  });
  const outputs = about.outputs.map((output, index) => outputBlock(output, distributions[index], view));
  return cards.length > 0 ? [element("div", "measures", ...cards), ...outputs] : outputs;
}

function startExplorer() {
  /** @type {{about: About, cells: (Cell | null)[]}} */
  const { about, cells } = JSON.parse(byId("cells").textContent ?? "");
  const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
  const inputs = about.controls.map((_, index) => field(`control-${index}`));
  const view = field("view");
  byId("view-control").hidden = !about.outputs.some((output) => output.isNumber);

  // Settings are kept by value, as the sweep may have changed.
  view.value = kept.view ?? about.view;
  about.controls.forEach(({ name, labels }, index) => {
    const position = labels.indexOf(kept.settings?.get(name) ?? "");
    inputs[index].value = position < 0 ? inputs[index].value : String(position);
  });

  const labelOf = (/** @type {number} */ index) => about.controls[index].labels[Number(inputs[index].value)];
  const show = () => {
    let cell = 0;
    about.controls.forEach(({ labels }, index) => {
      cell = cell * labels.length + Number(inputs[index].value);
      if (inputs[index].type === "range") inputs[index].ariaValueText = labelOf(index);
      document.getElementById(`setting-${index}`)?.replaceChildren(labelOf(index));
    });
    const shown = byId("cell");
    // Never shrinking keeps the page, and the slider being dragged, from jumping.
    shown.style.minHeight = `${shown.offsetHeight}px`;
    shown.replaceChildren(...cellBlocks(about, cells[cell], view.value));
    refreshHints();
  };
  const remember = () => {
    const settings = new Map(about.controls.map(({ name }, index) => [name, labelOf(index)]));
    keep({ view: view.value, settings });
  };
  for (const input of [...inputs, view]) {
    input.autocomplete = "off";
    input.addEventListener("input", show);
    input.addEventListener("change", remember);
  }
  view.addEventListener("change", () => (byId("cell").style.minHeight = ""));
  show();
}

if (document.getElementById("cells")) startExplorer();
