// Runs a sweep as a series of looks, each sharper than the last. All workers roll; one adds up.

import type { Question } from "./calls";
import type { Engines } from "./engines";

const FIRST_TRIALS = 1_024;
/** The kernel's own: trials are shared out in whole chunks. */
const CHUNK = 65_536;
const LOOK_MS = 400;
const MOST_GROWTH = 64;

export interface Watcher {
  /** `done` is the share of the trials, from 0 to 1. */
  show(html: string, done: number): void;
}

/** Returns the trials that were rolled, so that files can be made without rolling them again. */
export async function sweep(engines: Engines, question: Question, width: number, signal: AbortSignal, watcher: Watcher): Promise<string[]> {
  const rolled: string[] = [];
  const take = (trials: number | null, simulates: boolean) => engines.ask("look", { question, trials, simulates, rolled, width }, signal);
  let look = await take(FIRST_TRIALS, false);
  let [done, step] = [0, CHUNK];
  while (!look.isFinal) {
    const { trials, rolledCells: cells, solvedAny } = look;
    watcher.show(look.html, done / (trials ?? Infinity));
    if (trials === null) {
      look = await take(null, false);
      continue;
    }
    const [end, started] = [Math.min(done + step, trials), performance.now()];
    const shares = Math.min(engines.cores, cells.length * Math.ceil((end - done) / CHUNK));
    const roll = (_: unknown, share: number) => engines.ask("rollAhead", { question, cells, trials: [done, end], share: [share, shares] }, signal);
    rolled.push(...(await Promise.all(Array.from({ length: shares }, roll))));
    const rolling = performance.now() - started;
    look = await take(end, !solvedAny);
    // Adding up is not shared out, so it must stay a small part of the time.
    const wanted = Math.max(LOOK_MS, 20 * (performance.now() - started - rolling));
    const growth = Math.min(wanted / Math.max(rolling, 1), MOST_GROWTH);
    [done, step] = [end, Math.ceil((step * growth) / CHUNK) * CHUNK];
  }
  watcher.show(look.html, 1);
  return rolled;
}
