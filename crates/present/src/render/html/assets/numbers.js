// Chances from counts, written to the digits that their intervals support, as in the terminal.
/* exported chanceTexts, wilson */

/** @typedef {{value: number, interval?: [number, number], exact?: number}} Chance */

/** The normal quantile that leaves 2.5% in each tail. */
const Z = 1.959963984540054;

/**
 * Wilson's 95% interval.
 * @param {number} count
 * @param {number} trials
 * @returns {[number, number]}
 */
function wilson(count, trials) {
  const reach = Z * Math.sqrt((count * (trials - count)) / trials + (Z * Z) / 4);
  const end = (/** @type {number} */ offset) => (count + (Z * Z) / 2 + offset) / (trials + Z * Z);
  return [count === 0 ? 0 : end(-reach), count === trials ? 1 : end(reach)];
}

/**
 * The decimals of a per cent figure that it takes to show the first digit of `size`.
 * @param {number} size
 */
function decimalsFor(size) {
  return Math.min(Math.max(Math.ceil(-Math.log10(size * 100)), 0), 15);
}

/**
 * @param {number} chance
 * @param {number} decimals
 */
function perCent(chance, decimals) {
  return `${(chance * 100).toFixed(decimals)}%`;
}

/**
 * Only what is exactly 0 or 100% looks it.
 * @param {number} chance
 */
function exactText(chance) {
  if (chance <= 0 || chance >= 1) return chance <= 0 ? "0%" : "100%";
  if (chance < 1e-9) return `${(chance * 100).toExponential(1)}%`;
  if (chance > 1 - 1e-9) return "over 99.9999999%";
  return perCent(chance, Math.max(decimalsFor(Math.min(chance, 1 - chance)) + 1, 2));
}

/**
 * The chance, and how sure it is. What was never seen, or always, is given as a bound.
 * @param {Chance} chance
 * @param {number} leastKnown Of a solved chance under this, nothing more is known.
 * @returns {[string, string]}
 */
function chanceTexts({ value, interval, exact }, leastKnown) {
  const bound = `under ${(2 * leastKnown * 100).toExponential(0)}%`;
  const solved = exact !== undefined && exact < leastKnown ? bound : exactText(Math.min(exact ?? 0, leastKnown > 0 ? 1 - 1e-12 : 1));
  if (!interval && solved === bound) return [bound, "only a bound is known"];
  if (!interval || (value === exact && leastKnown === 0 && value % 1 === 0)) return [solved, "exact"];
  const [low, high] = interval;
  const decimals = decimalsFor(Math.max(value - low, high - value));
  const step = 10 ** -decimals / 100;
  // Beside a lopsided interval, as that of a rare outcome is, rounding could leave it.
  const staysInside = (/** @type {number} */ places) => {
    const rounded = Number((value * 100).toFixed(places)) / 100;
    return low <= rounded && rounded <= high;
  };
  const shown = [0, 1, 2, 3].map((more) => decimals + more).find(staysInside) ?? decimals;
  let text = perCent(value, shown);
  if (value === 0) text = `under ${perCent(Math.ceil(high / step) * step, decimals)}`;
  if (value === 1) text = `over ${perCent(Math.floor(low / step) * step, decimals)}`;
  const ends = `95% interval ${perCent(low, shown + 1)} to ${perCent(high, shown + 1)}`;
  if (exact === undefined) return [text, ends];
  return solved === bound ? [text, `${ends}; solved as ${bound}`] : [solved, `exact; simulated ${text}, ${ends}`];
}
