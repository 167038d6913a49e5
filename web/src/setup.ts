// What the program wrote into this page: see `src/cli/workbench/page.rs`.

import type { File } from "./calls";
import { byId } from "./dom";

export interface Example {
  group: string;
  title: string;
  main: string;
  files: File[];
}

export interface Setup {
  stock: File[];
  examples: Example[];
  starter: Example;
  /** In a page that is served. */
  folder?: { id: string; name: string; port: number };
  /** In a page that was sent. */
  shared?: unknown;
}

export const setup = JSON.parse(byId("setup").textContent) as Setup;

/** Taken before the page has changed itself. */
const pristine = document.documentElement.cloneNode(true) as HTMLElement;

/** This page as one file that opens on the given work. */
export function pageWith(shared: unknown): string {
  const page = pristine.cloneNode(true) as HTMLElement;
  const text = JSON.stringify({ ...setup, folder: undefined, shared }).replaceAll("<", "\\u003c");
  page.querySelector("#setup")?.replaceChildren(text);
  // eslint-disable-next-line no-restricted-properties -- This reads markup, and parses none.
  return `<!doctype html>\n${page.outerHTML}`;
}
