// The served folder. An edit is a draft in the browser until the disk has it.

import { type File, messageOf } from "./calls";
import { askNow } from "./engines";
import { notify, withdraw } from "./notices";
import { keysUnder, load, randomId, store } from "./storage";
import { fields, freeName, textOf } from "./work";

const LOOK_EVERY_MS = 500;
const SAVE_AFTER_MS = 250;
const CONFLICT = 409;

interface Version {
  text: string;
  /** The disk's, or for a draft the one that it was made from. `null` if there was no file. */
  version: string | null;
}

function post(page: string, body: unknown): Promise<Response> {
  return fetch(page, { method: "POST", body: JSON.stringify(body) });
}

export class Folder {
  /** Called when the files have changed by no doing of the editor's. */
  onNews = (): void => {};
  onSaving = (): void => {};
  private readonly disk = new Map<string, Version>();
  private readonly drafts = new Map<string, Version>();
  private readonly unreadable = new Map<string, string>();
  /** The drafts that the browser's storage did not take. */
  private readonly unstored = new Set<string>();
  private readonly tab = randomId();
  private turn: Promise<void> = Promise.resolve();
  private timer: number | undefined;

  private constructor(
    readonly id: string,
    readonly name: string,
  ) {}

  static async open({ id, name, port }: { id: string; name: string; port: number }): Promise<Folder> {
    if (location.port !== String(port)) {
      notify("port", "This folder's usual address is busy, perhaps with another workbench. What this page keeps only in the browser will not be found next time, so save it in the folder.");
    }
    const folder = new Folder(id, name);
    await folder.sync();
    folder.recoverDrafts();
    const again = () => void folder.sync().then(() => setTimeout(again, LOOK_EVERY_MS));
    again();
    return folder;
  }

  files(): File[] {
    return [...new Map([...this.disk, ...this.drafts])].map(([name, { text }]) => [name, text]);
  }

  isSaved(): boolean {
    return this.drafts.size === 0;
  }

  outlivesPage(): boolean {
    return this.unstored.size === 0;
  }

  edit(name: string, text: string): void {
    this.keepDraft(name, { text, version: (this.drafts.get(name) ?? this.disk.get(name))?.version ?? null });
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.sync(), SAVE_AFTER_MS);
  }

  private keepDraft(name: string, draft: Version | null): void {
    if (draft) this.drafts.set(name, draft);
    else this.drafts.delete(name);
    if (store(`draft:${this.id}:${this.tab}:${name}`, draft && { ...draft, name }) || !draft) this.unstored.delete(name);
    else this.unstored.add(name);
    this.onSaving();
  }

  /** Those of pages that were closed before the disk had them. */
  private recoverDrafts(): void {
    for (const key of keysUnder(`draft:${this.id}:`)) {
      const { name, text, version } = fields(load(key));
      store(key, null);
      if (typeof name !== "string" || typeof text !== "string" || textOf(this.files(), name) === text) continue;
      if (this.drafts.has(name)) this.keepDraft(freeName(this.files(), name, "-mine"), { text, version: null });
      else this.keepDraft(name, { text, version: typeof version === "string" ? version : null });
    }
  }

  /** One at a time, so that a look never takes the page's own save for someone else's. */
  private sync(): Promise<void> {
    const work = async () => {
      try {
        await this.look();
        for (const [name, draft] of [...this.drafts]) await this.save(name, draft);
        withdraw("server");
      } catch (error) {
        const stopped = "oddsmith has stopped, so nothing reaches the disk. This browser keeps your edits until you run `oddsmith workbench` for this folder again.";
        notify("server", error instanceof TypeError ? stopped : messageOf(error));
      }
    };
    return (this.turn = this.turn.then(work));
  }

  private async look(): Promise<void> {
    const reply = await fetch("files");
    if (reply.status === 404) throw new Error("oddsmith has been started again. Open the new address that it printed; your edits will be there.");
    if (!reply.ok) throw new Error(await reply.text());
    const listed = new Map((await reply.json()) as [string, string][]);
    const gone = [...this.disk.keys()].filter((name) => !listed.has(name));
    const changed = [...listed].filter(([name, version]) => ![this.disk.get(name)?.version, this.unreadable.get(name)].includes(version));
    const read = await Promise.all(changed.map(([name]) => this.read(name)));
    // All at once, or an edit made meanwhile would be taken to start from a text that was not yet shown.
    gone.forEach((name) => this.disk.delete(name));
    read.flat().forEach(([name, file]) => this.disk.set(name, file));
    if (gone.length + changed.length > 0) this.onNews();
  }

  private async read(name: string): Promise<[string, Version][]> {
    const reply = await post("read", { name });
    if (!reply.ok) return [];
    const { version, base64 } = (await reply.json()) as { version: string; base64: string };
    try {
      return [[name, { text: askNow("import", { name, base64 }), version }]];
    } catch (error) {
      this.unreadable.set(name, version);
      notify(`read ${name}`, messageOf(error));
      return [];
    }
  }

  private async save(name: string, draft: Version): Promise<void> {
    const theirs = this.disk.get(name);
    if (theirs?.text === draft.text) return this.saved(name, draft, theirs.version);
    if (theirs && theirs.version !== draft.version) return this.askAboutConflict(name);
    const reply = await post("write", { name, ...draft });
    if (reply.ok) return this.saved(name, draft, ((await reply.json()) as Version).version);
    if (reply.status !== CONFLICT) notify(`save ${name}`, `\`${name}\` could not be saved: ${await reply.text()}. This browser keeps your edits.`);
  }

  private saved(name: string, draft: Version, version: string | null): void {
    withdraw(`save ${name}`);
    this.disk.set(name, { text: draft.text, version });
    const latest = this.drafts.get(name);
    this.keepDraft(name, latest && latest.text !== draft.text ? { text: latest.text, version } : null);
  }

  private askAboutConflict(name: string): void {
    const settle = (keepsMine: boolean) => () => {
      const [mine, theirs] = [this.drafts.get(name), this.disk.get(name)];
      if (!mine || !theirs) return;
      const aside = freeName(this.files(), name, keepsMine ? "-theirs" : "-mine");
      // The copy is saved first, so that the disk is never without either text.
      this.keepDraft(name, null);
      this.keepDraft(aside, { text: (keepsMine ? theirs : mine).text, version: null });
      if (keepsMine) this.keepDraft(name, { text: mine.text, version: theirs.version });
      notify("conflict", `The other version is kept as \`${aside}\`.`);
      this.onNews();
      void this.sync();
    };
    const text = `\`${name}\` was changed on the disk while you edited it here. Which should keep the name? The other is saved beside it.`;
    notify(`save ${name}`, text, [["Mine", settle(true)], ["The disk's", settle(false)]]);
  }
}
