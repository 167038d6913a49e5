// The work that is open, and where it is kept: in the served folder, or in the browser.

import { keysOf } from "./analysis";
import type { File } from "./calls";
import { askNow } from "./engines";
import type { Folder } from "./folder";
import { notify } from "./notices";
import { load, Shelved, store } from "./storage";
import { baseName, fields, freeName, nothingTried, readPin, readTrying, textOf, withFile, type Work } from "./work";

/** `opened`: another work. `files`: its files changed elsewhere. `edited`: the user changed it here. */
export type Change = "opened" | "files" | "edited";

export class Session {
  onChange: (change: Change) => void = () => {};
  work!: Work;
  /** `null` while the work is the folder's. */
  private shelved: Shelved | null = null;
  private isKept = true;
  /** The analysis of an example as it came, whose answer is true only of the example. */
  private borrowed: string | undefined;

  constructor(readonly folder: Folder | null) {
    if (folder) folder.onNews = () => this.takeFolderFiles();
    addEventListener("storage", (event) => {
      const newer = this.isKept && this.shelved?.isKeyOf(event) ? this.shelved.read() : null;
      if (newer) this.replace(newer, "files");
    });
    addEventListener("beforeunload", (event) => (this.isKept && (folder?.outlivesPage() ?? true)) || event.preventDefault());
  }

  get isInFolder(): boolean {
    return this.shelved === null;
  }

  get keeping(): string {
    if (this.isInFolder) return this.folder?.isSaved() ? `Saved in ${this.folder.name}` : "Not yet saved";
    return this.isKept ? "Kept in this browser" : "Not kept";
  }

  /** Asks the user first, if the open work is nowhere else. */
  mayLeave(): boolean {
    return this.isKept || this.isInFolder || confirm("This work is not kept, and opening another loses it. “Take away” saves it. Go on all the same?");
  }

  /** An example or someone else's work. It is kept as a new one once it is changed. */
  openNew(work: Work): void {
    [this.shelved, this.isKept] = [new Shelved(), true];
    history.replaceState(null, "");
    this.replace(work, "opened");
    this.borrowed = textOf(work.files, work.main);
  }

  openShelved(id: string): boolean {
    const shelved = new Shelved(id);
    const work = shelved.read();
    if (!work) return false;
    [this.shelved, this.isKept, this.borrowed] = [shelved, true, undefined];
    this.replace(work, "opened");
    this.remember();
    return true;
  }

  openInFolder(main: string): boolean {
    const files = this.folder?.files() ?? [];
    if (textOf(files, main) === undefined) return false;
    const { trying, pin } = fields(load(this.keyInFolder(main)));
    [this.shelved, this.isKept, this.borrowed] = [null, true, undefined];
    this.replace({ title: main, main, files, trying: readTrying(trying), pin: readPin(pin) }, "opened");
    this.remember();
    return true;
  }

  /** What this tab had open before a reload, or else what any had last. */
  reopen(ownTabOnly: boolean): boolean {
    const places = [history.state as unknown, ownTabOnly ? null : load(`last:${this.folder?.id ?? ""}`)].map(fields);
    return places.some(({ id, main }) => (typeof id === "string" ? this.openShelved(id) : typeof main === "string" && this.openInFolder(main)));
  }

  /** The analyses of the folder, and then its rules. */
  folderEntries(): { main: string; title: string }[] {
    const entry = ([main, text]: File) => {
      const keys = main.endsWith(".toml") ? keysOf(text) : {};
      const isEntry = main.endsWith(".rule") || /^\s*rule\s*=/m.test(text);
      return isEntry && /\.(toml|rule)$/.test(main) ? [{ main, title: typeof keys.title === "string" ? keys.title : main }] : [];
    };
    return (this.folder?.files() ?? []).flatMap(entry).sort((a, b) => Number(a.main.endsWith(".rule")) - Number(b.main.endsWith(".rule")));
  }

  editFile(name: string, text: string): void {
    this.write(name, text);
    const { main } = this.work;
    const title = /^## *(.+)\n\n/.exec(text)?.[1];
    if (title && name === main && !this.isInFolder) this.work.title = title;
    if (name !== main && this.borrowed !== undefined && this.borrowed === textOf(this.work.files, main)) {
      this.write(main, askNow("editAnalysis", { text: this.borrowed, edits: [{ edit: "remove", key: "answer" }] }));
    }
    this.changed();
  }

  /** Keeps a file's present text under another name, before it is replaced. */
  putAside(name: string): void {
    const aside = freeName(this.work.files, name, "-before");
    this.write(aside, textOf(this.work.files, name) ?? "");
    notify("aside", `The earlier \`${baseName(name)}\` is kept as \`${baseName(aside)}\`.`);
  }

  /** Makes what was being tried part of the analysis. */
  keepTried(name: string, text: string): void {
    this.write(name, text);
    this.work.trying = nothingTried();
    this.changed();
    [this.work.main, this.work.title] = [name, this.isInFolder ? name : this.work.title];
    this.changed("files");
  }

  /** Goes on with another of its files as the main one. */
  switchTo(main: string): void {
    if (this.isInFolder) return void this.openInFolder(main);
    this.openNew({ ...this.work, title: main, main, trying: nothingTried(), pin: null });
    this.borrowed = undefined;
    this.changed("files");
  }

  /** After any change to the work. */
  changed(change: Change = "edited"): void {
    const { trying, pin, main } = this.work;
    this.isKept = this.shelved ? this.shelved.save(this.work) : store(this.keyInFolder(main), { trying, pin }) || Boolean(this.folder?.isSaved());
    if (this.isKept) this.remember();
    this.onChange(change);
  }

  private write(name: string, text: string): void {
    this.work.files = withFile(this.work.files, name, text);
    if (this.isInFolder) this.folder?.edit(name, text);
  }

  private takeFolderFiles(): void {
    if (this.work && this.isInFolder && this.folder) this.replace({ ...this.work, files: this.folder.files() }, "files");
  }

  private replace(work: Work, change: Change): void {
    this.work = work;
    this.onChange(change);
  }

  private keyInFolder(main: string): string {
    return `trying:${this.folder?.id}:${main}`;
  }

  private remember(): void {
    const place = this.shelved ? { id: this.shelved.id } : { main: this.work.main };
    if (JSON.stringify(place) === JSON.stringify(history.state)) return;
    history.replaceState(place, "", location.href.split("#")[0]);
    store(`last:${this.folder?.id ?? ""}`, place);
  }
}
