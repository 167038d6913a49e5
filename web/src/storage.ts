// What the browser keeps: each piece of work under a key of its own. Storage may be full or forbidden.

import { notify, withdraw } from "./notices";
import { fields, readWork, type Work } from "./work";

const PREFIX = "oddsmith:";
const WORK = "work:";

export function load(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/** `null` removes it. Returns whether it worked. */
export function store(key: string, value: unknown): boolean {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch (error) {
    const why = error instanceof DOMException && error.name === "QuotaExceededError" ? "storage is full" : "storage is switched off";
    if (value !== null) notify("storage", `This browser's ${why}, so it cannot keep your work. Use “Take away” before you close the page.`);
    return false;
  }
}

export function keysUnder(start: string): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start)).map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

export function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

/** One piece of work in the browser. `stamp` tells whether another tab has saved it since. */
export class Shelved {
  private stamp: unknown = null;

  constructor(public id: string = randomId()) {}

  /** The latest first. */
  static all(): { id: string; work: Work; time: number }[] {
    const entries = keysUnder(WORK).flatMap((key) => {
      const work = readWork(load(key));
      return work ? [{ id: key.slice(WORK.length), work, time: Number(fields(load(key)).time) }] : [];
    });
    return entries.sort((a, b) => b.time - a.time);
  }

  read(): Work | null {
    const kept = load(WORK + this.id);
    this.stamp = fields(kept).stamp ?? null;
    return readWork(kept);
  }

  isKeyOf(event: StorageEvent): boolean {
    return event.key === PREFIX + WORK + this.id;
  }

  /** Over another tab's unseen edit it becomes a copy instead. Returns whether it is kept. */
  save(work: Work): boolean {
    const found = fields(load(WORK + this.id)).stamp ?? null;
    if (found !== null && found !== this.stamp) {
      [this.id, work.title] = [randomId(), `${work.title} (copy)`];
      notify("tabs", "Another tab changed this work too. Both are kept: this one goes on as a copy.");
    }
    const stamp = randomId();
    const isKept = store(WORK + this.id, { ...work, stamp, time: Date.now() });
    if (isKept) {
      this.stamp = stamp;
      withdraw("storage");
    }
    return isKept;
  }

  remove(): void {
    store(WORK + this.id, null);
  }
}
