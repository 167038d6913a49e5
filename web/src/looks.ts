// Runs a sweep as a series of looks, each sharper than the last. All workers roll; whichever is free adds up.

import { withFirstChartOnly } from "./analysis";
import type { Look, Question } from "./calls";
import type { Engines } from "./engines";

const FIRST_TRIALS = 1_024;
/** The kernel's own: trials are shared out in whole chunks. */
const CHUNK = 65_536;
const LOOK_MS = 400;
/** The first looks come faster than anyone reads, and drawing takes a core from the dice. */
const LEAST_SHOWN_MS = 250;
const MOST_FRAME_MS = 200;
const MOST_GROWTH = 64;
/** The last round is cut so much finer, so that the workers end together. */
const LAST_CUTS = 8;

let isCold = true;

export interface Watcher {
  /** `done` is the share of the trials, from 0 to 1. */
  show(html: string, done: number): void;
}

/** The trials from one look to the next, in equal shares. */
interface Round {
  cells: number[];
  trials: [start: number, end: number];
  shares: number;
  given: number;
  rolled: string[];
}

/** Engines that have just started are several times slower, so a page's first chart does not wait for the others. */
async function showFirstChart(engines: Engines, whole: Question, width: number, signal: AbortSignal, watcher: Watcher): Promise<void> {
  const question = withFirstChartOnly(whole);
  if (!question) return;
  // The look at the whole reports any mistake.
  const look = await engines.ask("look", { question, trials: FIRST_TRIALS, simulates: false, rolled: [], width }, signal).catch(() => null);
  if (!look) return;
  watcher.show(look.html, 0);
  // The frame loads fonts, which a busy worker holds up on a small machine. A hidden tab draws no frame.
  await new Promise((done) => {
    requestAnimationFrame(() => setTimeout(done));
    setTimeout(done, MOST_FRAME_MS);
  });
}

/** Returns the trials that were rolled, so that files can be made without rolling them again. */
export async function sweep(engines: Engines, question: Question, width: number, signal: AbortSignal, watcher: Watcher): Promise<string[]> {
  if (isCold) {
    isCold = false;
    await showFirstChart(engines, question, width, signal, watcher);
  }
  const take = (trials: number | null, simulates: boolean, rolled: string[]) => engines.ask("look", { question, trials, simulates, rolled, width }, signal);
  const first = await take(FIRST_TRIALS, false, []);
  watcher.show(first.html, Number(first.isFinal));
  if (first.isFinal) return [];
  if (first.trials === null) {
    watcher.show((await take(null, false, [])).html, 1);
    return [];
  }

  const rounds = new Rounds(first.trials, engines.cores);
  let [look, isLooking, isOver]: [Look, boolean, boolean] = [first, false, false];
  let shownAt = performance.now();
  const addUp = async () => {
    const started = performance.now();
    isLooking = true;
    look = await take(rounds.collect(), !look.solvedAny, rounds.rolled);
    [isLooking, rounds.lookMs] = [false, performance.now() - started];
    if (isOver || (!look.isFinal && performance.now() < shownAt + LEAST_SHOWN_MS)) return;
    watcher.show(look.html, look.isFinal ? 1 : rounds.done);
    shownAt = performance.now();
  };
  // No worker waits for another: one that is ahead goes on with the next round.
  const work = async () => {
    while (!isOver && !look.isFinal) {
      if (!isLooking && rounds.hasNews()) {
        await addUp();
        continue;
      }
      const [round, started] = [rounds.open(look.rolledCells), performance.now()];
      if (!round) return;
      const { cells, trials, shares } = round;
      round.rolled.push(await engines.ask("rollAhead", { question, cells, trials, share: [round.given++, shares] }, signal));
      rounds.pace(round, performance.now() - started);
    }
  };
  await Promise.all(Array.from({ length: engines.cores }, work)).finally(() => (isOver = true));
  return rounds.rolled;
}

class Rounds {
  /** The counts of each cell's first trials, with none missing. */
  readonly rolled: string[] = [];
  lookMs = 0;
  private readonly unfinished: Round[] = [];
  private collected = 0;
  private planned = 0;
  private step = CHUNK;

  constructor(
    private readonly trials: number,
    private readonly cores: number,
  ) {}

  get done(): number {
    return this.collected / this.trials;
  }

  /** A round with a share that nobody has yet, while there is one. */
  open(cells: number[]): Round | null {
    const last = this.unfinished.at(-1);
    if (last && last.given < last.shares) return last;
    const [start, left] = [this.planned, this.trials - this.planned];
    if (left === 0) return null;
    // A short last round could not even out the workers' lead on one another.
    const isLast = left <= 1.5 * this.step;
    const size = isLast ? left : this.step;
    const cuts = isLast && start > 0 && this.cores > 1 ? Math.max(1, Math.floor((LAST_CUTS * size) / this.step)) : 1;
    const shares = Math.min(this.cores * cuts, cells.length * Math.ceil(size / CHUNK));
    const round: Round = { cells, trials: [start, (this.planned += size)], shares, given: 0, rolled: [] };
    this.unfinished.push(round);
    return round;
  }

  /** Sets the size of the next rounds from the time that a share of this one took. */
  pace({ trials: [start, end] }: Round, shareMs: number): void {
    // Adding up is not shared out, so it must stay a small part of the time.
    const wanted = Math.max(LOOK_MS, 20 * this.lookMs);
    const growth = Math.min(wanted / Math.max(shareMs, 1), MOST_GROWTH);
    this.step = Math.ceil(((end - start) * growth) / CHUNK) * CHUNK;
  }

  hasNews(): boolean {
    const [oldest] = this.unfinished;
    return oldest !== undefined && oldest.rolled.length === oldest.shares;
  }

  /** Takes in the rounds that are whole, and returns how many trials each cell then has. */
  collect(): number {
    while (this.hasNews()) {
      for (const { rolled, trials } of this.unfinished.splice(0, 1)) {
        this.rolled.push(...rolled);
        this.collected = trials[1];
      }
    }
    return this.collected;
  }
}
