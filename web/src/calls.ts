// The calls that the engines answer, as in `crates/browser/src/lib.rs`.

/** A path and its text. A workbook's text is Base64. */
export type File = [name: string, text: string];
export type Role = "held" | "across" | "down" | "series" | "panels";
export type Part = "sweep" | "studies" | "targets";
export type Entry = Record<string, unknown>;

export interface Question {
  files: File[];
  name: string;
  text: string;
  rolls: string[];
}

export interface Param {
  name: string;
  title: string;
  doc: string;
  kind: "param" | "reading" | "assume";
  isNumber: boolean;
  /** Each value that its control offers, as it is typed and as it is said. */
  stops: [typed: string, said: string][];
  /** What it is when held, and when swept. */
  value: string;
  values: string;
  role: Role;
  /** True of the cases' names, and false of what the cases set. */
  byCase: boolean | null;
}

export interface Output {
  name: string;
  title: string;
  doc: string;
  kind: "number" | "truth" | "label" | "list";
  labels: string[];
  isRecorded: boolean;
}

export interface Description {
  params: Param[];
  outputs: Output[];
  sources: string[];
  /** The parameters that say how each side chooses. */
  sides: string[];
}

export interface Language {
  keywords: string[];
  functions: [name: string, example: string][];
  darkStyle: string;
}

export interface Look {
  html: string;
  isFinal: boolean;
  solvedAny: boolean;
  rolledCells: number[];
  /** In each cell at the end, unless a precision decides that. */
  trials: number | null;
}

export interface Mistake {
  message: string;
  help: string | null;
  file: string | null;
  line: number | null;
  column: number | null;
  notes: string[];
}

export type Edit =
  | { edit: "set"; table?: string; key: string; value: unknown }
  | { edit: "remove"; key: string }
  | { edit: "removeEntry"; key: string; index: number }
  | { edit: "add"; key: string; value: Entry };

/** For each call, what it takes and what it gives. */
export interface Calls {
  start: [{ stock: File[] }, Language];
  describe: [{ question: Question }, Description];
  look: [{ question: Question; trials: number | null; simulates: boolean; rolled: string[]; width: number }, Look];
  rollAhead: [{ question: Question; cells: number[]; trials: [number, number]; share: [number, number] }, string];
  studies: [{ question: Question; part: Part; width: number }, string];
  downloads: [{ question: Question; part: Part; rolled: string[] }, File[]];
  trial: [{ question: Question; cell: number; condition: string; seed: number }, Record<"steps" | "outputs", string[][]>];
  readAnalysis: [{ text: string }, Entry];
  editAnalysis: [{ text: string; edits: Edit[] }, string];
  import: [{ name: string; base64: string }, string];
  cells: [{ name: string; text: string; position: number }, { rows: string[][]; delimiter: string; sheets: string[] }];
  csv: [{ rows: string[][]; delimiter: string }, string];
  zip: [{ files: File[] }, string];
}

export class Refusal extends Error {
  constructor(readonly mistakes: Mistake[]) {
    super(mistakes.map(({ message, help }) => (help ? `${message}; ${help}` : message)).join("\n"));
  }

  static of(message: string, help: string | null = null): Refusal {
    return new Refusal([{ message, help, file: null, line: null, column: null, notes: [] }]);
  }
}

/** The answer in an engine's reply. A refusal is thrown. */
export function answerIn<K extends keyof Calls>(reply: string): Calls[K][1] {
  const { answer, errors } = JSON.parse(reply) as { answer: Calls[K][1]; errors?: Mistake[] };
  if (errors) throw new Refusal(errors);
  return answer;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
