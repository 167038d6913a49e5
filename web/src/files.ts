// The work's files, one shown at a time: rules and analyses as text, and sheets as a grid.

import { toBase64 } from "./bytes";
import { type Description, messageOf, type Mistake } from "./calls";
import { button, byId, h } from "./dom";
import { Editor } from "./editor";
import { askNow, type Engines } from "./engines";
import { Grid } from "./grid";
import { notify } from "./notices";
import type { Session } from "./session";
import { baseName, folderOf, freeName, isOurKind, isSheet, isWorkbook, normalised, textOf } from "./work";

const MOST_FILE_BYTES = 4 << 20;

export class FilesPanel {
  private readonly editor: Editor;
  private shown = "";
  private isChosen = false;
  /** In a folder, only those that this work reads have a tab. */
  private used = new Set<string>();
  private sheet: { name: string; text: string; grid?: Grid } | null = null;
  private mistakes: Mistake[] = [];

  constructor(
    private readonly engines: Engines,
    private readonly session: Session,
  ) {
    this.editor = new Editor(byId("editor"), engines.language, (name, text) => session.editFile(name, text));
    byId("rule").ontoggle = () => session.work && this.redraw();
    const picker = byId<HTMLInputElement>("picker");
    picker.onchange = () => void this.add([...(picker.files ?? [])]).then(() => (picker.value = ""));
    byId("add-file").onclick = () => picker.click();
    byId("add-sheet").onclick = () => this.create(freeName(session.work.files, `${folderOf(session.work.main)}sheet.csv`, ""), "Name,Value\n");
    addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    // Before the editor, which would paste the file's text into the rule.
    addEventListener("drop", (event) => this.takeDrop(event), { capture: true });
  }

  reset(): void {
    this.editor.forget();
    [this.used, this.sheet, this.mistakes, this.shown, this.isChosen] = [new Set(), null, [], "", false];
  }

  /** The names of the files that belong to the work. */
  names(): string[] {
    const { files, main } = this.session.work;
    const own = files.map(([name]) => name).filter((name) => !this.session.isInFolder || name === main || this.used.has(name));
    const rank = (name: string) => (name === main && !name.endsWith(".rule") ? 2 : Number(!name.endsWith(".rule")));
    const order = [...this.used];
    return own.sort((a, b) => rank(a) - rank(b) || order.indexOf(a) - order.indexOf(b));
  }

  describe(description: Description): void {
    this.editor.description = description;
    const { main, trying } = this.session.work;
    const logs = trying.studies.flatMap(([, { log }]) => (typeof log === "string" ? [folderOf(main) + log] : []));
    [...description.sources, ...logs].forEach((name) => this.used.add(this.fileNamed(name)));
    this.draw();
  }

  mark(mistakes: Mistake[]): void {
    this.mistakes = mistakes;
    mistakes.forEach(({ file }) => this.used.add(this.fileNamed(file ?? "")));
    this.redraw();
  }

  canShow({ file, line }: Mistake): boolean {
    return line !== null && this.names().includes(this.fileNamed(file ?? ""));
  }

  goTo(mistake: Mistake): void {
    byId<HTMLDetailsElement>("rule").open = true;
    this.choose(this.fileNamed(mistake.file ?? ""));
    if (isSheet(this.shown)) this.sheet?.grid?.focus((mistake.line ?? 1) - 1, (mistake.column ?? 1) - 1);
    else this.editor.goTo(mistake);
  }

  draw(): void {
    const names = this.names();
    if (!this.isChosen || !names.includes(this.shown)) this.shown = names[0] ?? "";
    const tabs = byId("tabs");
    if (tabs.dataset.names !== JSON.stringify(names)) {
      tabs.dataset.names = JSON.stringify(names);
      tabs.replaceChildren(...names.map((name) => Object.assign(button(baseName(name), () => this.choose(name)), { title: name })));
    }
    [...tabs.children].forEach((tab, at) => (tab.ariaPressed = String(names[at] === this.shown)));
    if (!this.isOpen) return;
    const text = textOf(this.session.work.files, this.shown) ?? "";
    [byId("editor").hidden, byId("sheet").hidden] = [isSheet(this.shown), !isSheet(this.shown)];
    if (!isSheet(this.shown)) this.editor.show(this.shown, text);
    else if (this.sheet?.name !== this.shown || this.sheet.text !== text) void this.drawSheet(this.shown, text);
  }

  private fileNamed(source: string): string {
    const path = normalised(source);
    return textOf(this.session.work.files, path) === undefined ? path.replace(/#[^/]*$/, "") : path;
  }

  private choose(name: string): void {
    [this.shown, this.isChosen] = [name, true];
    this.redraw();
  }

  private redraw(): void {
    this.draw();
    this.underline();
  }

  /** A shared page starts with it closed, and shows its charts sooner for not setting up the editor. */
  private get isOpen(): boolean {
    return byId<HTMLDetailsElement>("rule").open;
  }

  private underline(): void {
    if (!this.isOpen) return;
    const own = this.mistakes.filter(({ file, line }) => line !== null && this.fileNamed(file ?? "") === this.shown);
    (isSheet(this.shown) ? this.sheet?.grid : this.editor)?.mark(own);
  }

  private async drawSheet(name: string, text: string, position = 0): Promise<void> {
    const sheet: NonNullable<typeof this.sheet> = (this.sheet = { name, text });
    // Typing in the old grid would write its rows over the new ones.
    byId("sheet").inert = true;
    try {
      const { rows, delimiter, sheets } = await this.engines.ask("cells", { name, text, position });
      if (this.sheet !== sheet) return;
      const csv = (rows: string[][]) => askNow("csv", { rows, delimiter });
      sheet.grid = new Grid(rows, isWorkbook(name) ? null : (rows) => this.session.editFile(name, (sheet.text = csv(rows))));
      const copy = () => this.create(freeName(this.session.work.files, name.replace(/\.\w+$/, ".csv"), ""), csv(rows));
      const remark = h("p", { className: "quiet" }, "A workbook can only be read here. ", button("Copy this sheet to edit it", copy, "link"));
      if (sheets.length > 1) {
        const choice = h("select", { ariaLabel: "Sheet" }, ...sheets.map((title, at) => new Option(title, String(at), false, at === position)));
        choice.onchange = () => void this.drawSheet(name, text, choice.selectedIndex).then(() => byId("sheet").querySelector("select")?.focus());
        remark.prepend(choice, " ");
      }
      byId("sheet").replaceChildren(isWorkbook(name) ? remark : "", sheet.grid.element);
      this.underline();
    } catch (error) {
      if (this.sheet === sheet) byId("sheet").replaceChildren(h("p", { className: "quiet" }, messageOf(error)));
    }
    if (this.sheet === sheet) byId("sheet").inert = false;
  }

  private takeDrop(event: DragEvent): void {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    void this.add([...event.dataTransfer.files]);
  }

  /** A file of the same name is put aside, and not lost. */
  private async add(dropped: globalThis.File[]): Promise<void> {
    for (const file of dropped) {
      try {
        if (!isOurKind(file.name) || file.name.startsWith(".")) throw new Error(`\`${file.name}\` is no rule, analysis, CSV file or workbook.`);
        if (file.size > MOST_FILE_BYTES) throw new Error(`\`${file.name}\` is too large: the workbench takes up to 4 MB.`);
        const name = this.names().find((own) => baseName(own) === file.name) ?? folderOf(this.session.work.main) + file.name;
        const text = askNow("import", { name, base64: toBase64(new Uint8Array(await file.arrayBuffer())) });
        const old = textOf(this.session.work.files, name);
        if (old !== undefined && old !== text) this.session.putAside(name);
        this.create(name, text);
      } catch (error) {
        notify(`add ${file.name}`, messageOf(error));
      }
    }
    const main = [".toml", ".rule"].map((ending) => dropped.find(({ name }) => name.endsWith(ending))).find(Boolean);
    const name = this.names().find((own) => baseName(own) === main?.name);
    if (name && name !== this.session.work.main && !this.editor.description?.sources.map(normalised).includes(name)) this.session.switchTo(name);
  }

  private create(name: string, text: string): void {
    byId<HTMLDetailsElement>("rule").open = true;
    this.used.add(name);
    this.session.editFile(name, text);
    this.choose(name);
  }
}
