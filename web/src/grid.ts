// A sheet as a grid of cells, with a spare row and column to grow into.

import type { Mistake } from "./calls";
import { h, textInput } from "./dom";

/** More than this would be slow to draw. The rest is kept, unseen. */
const MOST_ROWS = 300;
const MOST_COLUMNS = 40;

function columnName(column: number): string {
  return (column >= 26 ? columnName(Math.floor(column / 26) - 1) : "") + String.fromCharCode(65 + (column % 26));
}

export class Grid {
  readonly element = h("div", { className: "sheet-grid" });
  private fields: HTMLInputElement[][] = [];

  /** Without `onEdit` it can only be read. */
  constructor(
    private readonly rows: string[][],
    private readonly onEdit: ((rows: string[][]) => void) | null,
  ) {
    this.draw();
  }

  mark(mistakes: Mistake[]): void {
    this.fields.flat().forEach((field) => Object.assign(field, { ariaInvalid: null, title: "" }));
    for (const { line, column, message } of mistakes) {
      Object.assign(this.fields[(line ?? 0) - 1]?.[(column ?? 0) - 1] ?? {}, { ariaInvalid: "true", title: message });
    }
  }

  focus(row: number, column: number): void {
    this.fields[row]?.[column]?.focus();
  }

  private size(): [rows: number, columns: number] {
    const [widest, spare] = [this.rows.reduce((most, row) => Math.max(most, row.length), 1), this.onEdit ? 1 : 0];
    return [Math.min(this.rows.length + spare, MOST_ROWS), Math.min(widest + spare, MOST_COLUMNS)];
  }

  private draw(): void {
    const [height, width] = this.size();
    this.fields = Array.from({ length: height }, (_, row) => Array.from({ length: width }, (_, column) => this.fields[row]?.[column] ?? this.field(row, column)));
    const heading = h("tr", {}, h("td"), ...Array.from({ length: width }, (_, column) => h("th", { scope: "col" }, columnName(column))));
    const rows = this.fields.map((fields, row) => h("tr", {}, h("th", { scope: "row" }, String(row + 1)), ...fields.map((field) => h("td", {}, field))));
    const isCut = this.rows.length > height || this.rows.some((row) => row.length > width);
    this.element.replaceChildren(h("table", {}, heading, ...rows), isCut ? h("p", { className: "quiet" }, "The sheet goes on beyond what is shown.") : "");
  }

  private field(row: number, column: number): HTMLInputElement {
    const field = textInput(`${columnName(column)}${row + 1}`, this.rows[row]?.[column] ?? "");
    field.readOnly = !this.onEdit;
    field.oninput = () => this.put(row, column, [[field.value.replaceAll("\t", " ")]]);
    field.onpaste = (event) => {
      const text = event.clipboardData?.getData("text/plain").replace(/\r?\n$/, "") ?? "";
      if (!this.onEdit || !/[\t\n]/.test(text)) return;
      event.preventDefault();
      this.put(row, column, text.split(/\r?\n/).map((line) => line.split("\t")));
    };
    field.onkeydown = ({ key, shiftKey }) => {
      const step = key === "ArrowUp" || (key === "Enter" && shiftKey) ? -1 : Number(key === "ArrowDown" || key === "Enter");
      if (step !== 0) this.focus(row + step, column);
    };
    return field;
  }

  private put(top: number, left: number, block: string[][]): void {
    const before = this.size().join();
    for (const [down, texts] of block.entries()) {
      while (this.rows.length <= top + down) this.rows.push([]);
      const row = this.rows[top + down] ?? [];
      for (const [across, text] of texts.entries()) {
        while (row.length < left + across) row.push("");
        row[left + across] = text;
        const field = this.fields[top + down]?.[left + across];
        if (field && field.value !== text) field.value = text;
      }
    }
    if (this.size().join() !== before) {
      this.draw();
      this.focus(top, left);
    }
    this.onEdit?.(this.rows);
  }
}
