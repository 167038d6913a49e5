// Runs the work after each change, and shows its figures, its mistakes, or that it is busy.

import { againstPin, hasOtherCases, keysOf, ownQuestion, questionOf, rollsIn } from "./analysis";
import { type Description, messageOf, type Mistake, type Part, type Question, Refusal } from "./calls";
import { button, byId, dialog, h, prose, showRendered } from "./dom";
import type { Engines } from "./engines";
import { sweep } from "./looks";
import type { Session } from "./session";
import { STUDY_KEYS } from "./work";

/** A run that has shown nothing new for so long is stopped, unless the user has asked to wait. */
const PATIENCE_MS = 30_000;
/** While edits keep coming, a first look may take so long to finish, or a drag would show nothing. */
const FIRST_LOOK_MS = 120;
const MOST_STEPS = 400;
const NOT_AGAINST_PIN = "This cannot be set against the pin";

export interface Listener {
  described(description: Description): void;
  mistaken(mistakes: Mistake[]): void;
  /** How to go to a mistake, if its file can be shown. */
  wayTo(mistake: Mistake): (() => void) | null;
}

export class Results {
  /** What the figures on the page answer. */
  shown: { question: Question; rolled: string[] } | null = null;
  description: Description | null = null;
  private running = new AbortController();
  private firstLook: { started: number; next?: number } | null = null;
  private watchdog: number | undefined;
  private width = 0;

  constructor(
    private readonly engines: Engines,
    private readonly session: Session,
    private readonly listener: Listener,
  ) {
    byId("stop").onclick = () => this.stop("You stopped this run");
    byId("figures").onclick = ({ target }) => {
      const asking = target instanceof HTMLElement ? target.closest<HTMLElement>("[data-condition]") : null;
      const cell = Number(asking?.closest<HTMLElement>("[data-cell]")?.dataset.cell);
      if (asking?.dataset.condition) void this.tell(cell, asking.dataset.condition, 1);
    };
    new ResizeObserver(() => this.width > 0 && Math.abs(this.room() - this.width) > 20 && this.refresh()).observe(byId("figures"));
  }

  clear(): void {
    [this.shown, this.description] = [null, null];
    ["figures", "pinned", "studies"].forEach((id) => byId(id).replaceChildren());
  }

  refresh(): void {
    const waiting = this.firstLook;
    const left = waiting ? waiting.started + FIRST_LOOK_MS - performance.now() : 0;
    this.setState("stale");
    if (waiting && left > 0) waiting.next ??= window.setTimeout(() => void this.run(true), left);
    else void this.run(true);
  }

  private room(): number {
    return Math.max(byId("figures").clientWidth, 280);
  }

  private setState(state: "stale" | "sharpening" | "studying" | "done" | "mistaken", done = 0): void {
    byId("results").dataset.state = state;
    byId<HTMLProgressElement>("progress").value = done;
    byId("status").textContent = { stale: "Working…", sharpening: "Rolling more dice…", studying: "Running the studies…", done: "", mistaken: "" }[state];
  }

  private stop(why: string): void {
    this.running.abort();
    clearTimeout(this.watchdog);
    this.firstLook = null;
    const again = button("Run it again, however long it takes", () => void this.run(false));
    byId("mistakes").replaceChildren(h("div", { className: "mistake" }, h("p", {}, `${why}. Fewer swept values or fewer trials make it shorter.`), again));
    this.setState("mistaken");
  }

  private async run(hasLimit: boolean): Promise<void> {
    clearTimeout(this.firstLook?.next);
    this.running.abort();
    const { signal } = (this.running = new AbortController());
    this.firstLook = { started: performance.now() };
    const wind = () => {
      clearTimeout(this.watchdog);
      if (hasLimit) this.watchdog = window.setTimeout(() => this.stop("This ran for half a minute without a result, and was stopped"), PATIENCE_MS);
    };
    wind();
    try {
      // Measuring lays the page out, which need not keep the worker waiting.
      const asking = this.question(signal);
      this.width = this.room();
      const question = await asking;
      const rolled = await sweep(this.engines, question, this.width, signal, {
        show: (html, done) => {
          signal.throwIfAborted();
          showRendered(byId("figures"), html);
          this.shown = { question, rolled: [] };
          this.report([]);
          byId("results").dataset.looks = String(Number(byId("results").dataset.looks ?? 0) + 1);
          if (this.endFirstLook()) signal.throwIfAborted();
          this.setState("sharpening", done);
          wind();
        },
      });
      this.shown = { question, rolled };
      this.setState("studying");
      await this.study(question, signal);
      this.setState("done");
    } catch (error) {
      if (signal.aborted || this.endFirstLook()) return;
      const mistakes = await this.placed(mistakesOf(error), signal);
      if (signal.aborted) return;
      this.report(mistakes);
      this.setState("mistaken");
    } finally {
      if (!signal.aborted) clearTimeout(this.watchdog);
    }
  }

  /** Returns whether a newer edit was waiting, which is then run. */
  private endFirstLook(): boolean {
    const isWaiting = this.firstLook?.next !== undefined;
    if (isWaiting) void this.run(true);
    else this.firstLook = null;
    return isWaiting;
  }

  private async question(signal: AbortSignal): Promise<Question> {
    const rolls = rollsIn(byId<HTMLInputElement>("quick").value);
    if (rolls.length > 0) return { files: [], name: "", text: "", rolls };
    this.description = await this.engines.ask("describe", { question: ownQuestion(this.session.work) }, signal);
    this.listener.described(this.description);
    return questionOf(this.session.work, this.description);
  }

  private async study(question: Question, signal: AbortSignal): Promise<void> {
    const { work } = this.session;
    const fill = async (id: string, asked: [Question, Part][]) => {
      const part = async ([question, part]: [Question, Part]) => {
        const holder = h("div");
        const failure = id === "pinned" ? NOT_AGAINST_PIN : `A ${part === "targets" ? "target" : "study"} cannot be run. Remove it under “Studies”`;
        const html = this.engines.ask("studies", { question, part, width: this.width }, signal);
        await html.then((html) => showRendered(holder, html), (error: unknown) => holder.append(h("h2", {}, failure), ...this.listed(mistakesOf(error), false)));
        return holder;
      };
      const parts = await Promise.all(asked.map(part));
      signal.throwIfAborted();
      byId(id).replaceChildren(...parts);
    };
    const pinned = work.pin && this.description && question.rolls.length === 0 ? againstPin(work, work.pin, this.description, question) : null;
    if (pinned && work.pin && hasOtherCases(work.pin, question)) {
      byId("pinned").replaceChildren(h("h2", {}, NOT_AGAINST_PIN), h("p", {}, "The sheet of cases has changed. Pin again to go on from here."));
    } else await fill("pinned", pinned ? [[pinned, "studies"]] : []);
    await fill("studies", studiedParts(question).map((part) => [question, part]));
    if (byId("studies").dataset.isAwaited) byId("studies").scrollIntoView({ block: "start" });
    delete byId("studies").dataset.isAwaited;
  }

  /** The analysis that was run is not quite the one in the editor, so that one is asked for its own lines. */
  private async placed(mistakes: Mistake[], signal: AbortSignal): Promise<Mistake[]> {
    const question = ownQuestion(this.session.work);
    if (mistakes.every(({ file }) => file !== question.name)) return mistakes;
    const look = this.engines.ask("look", { question, trials: 1, simulates: true, rolled: [], width: this.width }, signal);
    const note = "This comes from a control or a measure that you are trying. Change it, or press Reset.";
    return look.then(() => mistakes.map((mistake) => ({ ...mistake, line: null, notes: [...mistake.notes, note] })), mistakesOf);
  }

  private report(mistakes: Mistake[]): void {
    this.listener.mistaken(mistakes);
    byId("mistakes").replaceChildren(...this.listed(mistakes, true));
  }

  private listed(mistakes: Mistake[], withPlaces: boolean): HTMLElement[] {
    return mistakes.map((mistake) => {
      const go = withPlaces ? this.listener.wayTo(mistake) : null;
      const lines = [mistake.help ?? "", ...mistake.notes].filter(Boolean).map((line) => h("p", { className: "quiet" }, ...prose(line)));
      return h("div", { className: "mistake" }, h("p", {}, go && button(`${mistake.file}, line ${mistake.line}`, go, "link"), " ", ...prose(mistake.message)), ...lines);
    });
  }

  private async tell(cell: number, condition: string, seed: number): Promise<void> {
    if (!this.shown) return;
    const title = `One trial with ${condition}`;
    const searching = new AbortController();
    dialog(title, h("p", {}, "Looking for one…")).addEventListener("close", () => searching.abort(), { once: true });
    try {
      const { steps, outputs } = await this.engines.ask("trial", { question: this.shown.question, cell, condition, seed }, searching.signal);
      const table = (headings: string[], rows: string[][]) =>
        h("table", { className: "list story" }, h("tr", {}, ...headings.map((text) => h("th", { scope: "col" }, text))), ...rows.map((row) => h("tr", {}, ...row.map((text) => h("td", {}, text)))));
      const another = button("Show me another", () => this.tell(cell, condition, seed + 1), "primary");
      const cut = steps.length > MOST_STEPS && h("p", { className: "quiet" }, "The trial goes on beyond these steps.");
      dialog(title, table(["Line", "What happened"], steps.slice(0, MOST_STEPS)), cut, table(["Output", "Value"], outputs), another);
      another.focus({ preventScroll: true });
    } catch (error) {
      if (!searching.signal.aborted) dialog(title, h("p", {}, ...prose(messageOf(error))));
    }
  }
}

function mistakesOf(error: unknown): Mistake[] {
  return (error instanceof Refusal ? error : Refusal.of(messageOf(error))).mistakes;
}

/** Those of its parts, besides the sweep, that have any entry. */
export function studiedParts({ text }: Question): Part[] {
  const keys = STUDY_KEYS.filter((key) => Object.hasOwn(keysOf(text), key));
  return [...(keys.some((key) => key !== "target") ? ["studies" as const] : []), ...(keys.includes("target") ? ["targets" as const] : [])];
}
