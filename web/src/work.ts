// A piece of work: its files, and what is being tried on top of them.

import type { Entry, File, Role } from "./calls";

export interface Setting {
  name: string;
  role: Role;
  /** As it is typed: one value if it is held, and else several. */
  value: string;
}

/** What the controls have changed. It reaches the analysis's file only when the user says so. */
export interface Trying {
  settings: Setting[];
  measures: [name: string, formula: string][];
  studies: [key: string, entry: Entry][];
  dice: { method?: string; trials?: string; seed?: string };
}

export interface Pin {
  files: File[];
  /** The analysis with what was being tried, and the value of each parameter that was held. */
  text: string;
  held: [name: string, value: string][];
}

export interface Work {
  title: string;
  /** An analysis, or a rule that has none. */
  main: string;
  files: File[];
  trying: Trying;
  pin: Pin | null;
}

export const ROLES: Role[] = ["held", "across", "down", "series", "panels"];
export const STUDY_KEYS = ["compare", "sensitivity", "tune", "target", "matchups", "balance", "playtest", "policy"];

export function nothingTried(): Trying {
  return { settings: [], measures: [], studies: [], dice: {} };
}

export function textOf(files: File[], name: string): string | undefined {
  return files.find(([own]) => own === name)?.[1];
}

export function withFile(files: File[], name: string, text: string): File[] {
  const isKnown = textOf(files, name) !== undefined;
  return isKnown ? files.map((file) => (file[0] === name ? [name, text] : file)) : [...files, [name, text]];
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function baseName(path: string): string {
  return path.slice(folderOf(path).length);
}

/** Without `.`, and with each `..` taking back the folder before it. */
export function normalised(path: string): string {
  const steps: string[] = [];
  for (const step of path.split("/")) {
    if (step === "..") steps.pop();
    else if (step !== ".") steps.push(step);
  }
  return steps.join("/");
}

/** The name with a word before its extension, numbered until no file has it. */
export function freeName(files: File[], name: string, word: string): string {
  const numbered = (number: number) => name.replace(/(\.[^./]*)?$/, (ending) => `${word}${number > 1 ? `-${number}` : ""}${ending}`);
  let number = 1;
  while (textOf(files, numbered(number)) !== undefined) number++;
  return numbered(number);
}

export function isWorkbook(name: string): boolean {
  return /\.(xlsx|ods)$/i.test(name);
}

export function isSheet(name: string): boolean {
  return isWorkbook(name) || /\.(csv|tsv)$/i.test(name);
}

export function isOurKind(name: string): boolean {
  return isSheet(name) || /\.(rule|toml)$/i.test(name);
}

export function fields(value: unknown): Entry {
  return typeof value === "object" && value !== null ? (value as Entry) : {};
}

function listOf<T>(value: unknown, isItem: (item: unknown) => boolean): T[] {
  return Array.isArray(value) ? (value.filter(isItem) as T[]) : [];
}

const isText = (value: unknown): value is string => typeof value === "string";
const isPair = (value: unknown): value is [string, string] => Array.isArray(value) && value.length === 2 && value.every(isText);
const isFile = (value: unknown) => isPair(value) && isOurKind(value[0]) && value[0].split("/").every((step) => /^[^.\\:][^\\:]*$/.test(step));

export function readTrying(value: unknown): Trying {
  const { settings, measures, studies, dice } = fields(value);
  const isSetting = (item: unknown) => isText(fields(item).name) && isText(fields(item).value) && ROLES.includes(fields(item).role as Role);
  const isStudy = (item: unknown) => Array.isArray(item) && STUDY_KEYS.includes(item[0] as string) && fields(item[1]) === item[1];
  const chosen = Object.entries(fields(dice)).filter(([key, it]) => ["method", "trials", "seed"].includes(key) && isText(it));
  return { settings: listOf(settings, isSetting), measures: listOf(measures, isPair), studies: listOf(studies, isStudy), dice: Object.fromEntries(chosen) };
}

export function readPin(value: unknown): Pin | null {
  const { files, text, held } = fields(value);
  return isText(text) ? { files: listOf(files, isFile), text, held: listOf(held, isPair) } : null;
}

/** From a link or from storage, neither of which can be trusted to hold what it should. */
export function readWork(value: unknown): Work | null {
  const { title, main, files, trying, pin } = fields(value);
  const own = listOf<File>(files, isFile);
  if (!isText(main) || textOf(own, main) === undefined) return null;
  return { title: isText(title) ? title : main, main, files: own, trying: readTrying(trying), pin: readPin(pin) };
}
