// The text editor: colours, completion, descriptions under the pointer, and mistakes underlined.

import { autocompletion, closeBrackets, closeBracketsKeymap, type Completion, type CompletionContext, completeFromList } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, diagnosticCount, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { drawSelection, EditorView, hoverTooltip, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import type { Description, Language, Mistake } from "./calls";
import { h, prose } from "./dom";

/** They are words of the language only where they stand, so the engines do not list them. */
const SOFT_WORDS = ["break", "continue", "from", "step", "maximise", "maximize", "minimise", "minimize"];
const fromElsewhere = Annotation.define<boolean>();

function ruleLanguage({ keywords, functions }: Language): Extension {
  const [words, calls] = [new Set([...keywords, ...SOFT_WORDS]), new Set(functions.map(([name]) => name))];
  return StreamLanguage.define({
    languageData: { commentTokens: { line: "#" } },
    token(stream) {
      if (stream.eatSpace()) return null;
      if (stream.match(/^##.*/)) return "meta";
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^"[^"]*"?/)) return "string";
      if (stream.match(/^\d*d(\d+|%|F\b|(?=[({]))(!+|(kh|kl|dh|dl|ro|rr|min|max|k|r|d)\d*)*/)) return "atom";
      if (stream.match(/^\d[\d_]*(\.\d+)?%?/)) return "number";
      if (!stream.match(/^[\p{L}_][\p{L}\p{N}_]*/u)) stream.next();
      const word = stream.current();
      return words.has(word) ? "keyword" : calls.has(word) && stream.peek() === "(" ? "typeName" : null;
    },
  });
}

export class Editor {
  description: Description | null = null;
  private madeView: EditorView | undefined;
  /** Each file keeps its history and its cursor while another is shown. */
  private readonly states = new Map<string, EditorState>();
  private name = "";

  constructor(
    private readonly parent: HTMLElement,
    private readonly language: Language,
    private readonly onEdit: (name: string, text: string) => void,
  ) {}

  private get view(): EditorView {
    return (this.madeView ??= new EditorView({ parent: this.parent }));
  }

  forget(): void {
    this.states.clear();
    this.name = "";
  }

  show(name: string, text: string): void {
    if (name !== this.name) {
      this.states.set(this.name, this.view.state);
      this.name = name;
      this.view.setState(this.states.get(name) ?? EditorState.create({ doc: text, extensions: this.extensions(name) }));
    }
    const old = this.view.state.doc.toString();
    if (old === text) return;
    // Only the part that differs is replaced, so that the cursor stays where it is.
    let [from, kept] = [0, 0];
    while (from < old.length && old[from] === text[from]) from++;
    while (kept < Math.min(old.length, text.length) - from && old.at(-kept - 1) === text.at(-kept - 1)) kept++;
    const changes = { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
    this.view.dispatch({ changes, annotations: fromElsewhere.of(true) });
  }

  /** Those of the file that is shown. */
  mark(mistakes: Mistake[]): void {
    // This is called at every look, and even an empty change makes the editor measure itself.
    if (mistakes.length + diagnosticCount(this.view.state) === 0) return;
    const diagnostics = mistakes.map((mistake): Diagnostic => {
      const { from, to } = this.rangeOf(mistake);
      const renderMessage = () => h("div", {}, h("div", {}, ...prose(mistake.message)), h("div", { className: "quiet" }, ...prose(mistake.help ?? "")));
      return { from, to, severity: "error", message: mistake.message, renderMessage };
    });
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  goTo(mistake: Mistake): void {
    this.view.dispatch({ selection: { anchor: this.rangeOf(mistake).from }, scrollIntoView: true });
    this.view.focus();
  }

  private rangeOf({ line, column }: Mistake): { from: number; to: number } {
    const { doc } = this.view.state;
    const { from: start, text } = doc.line(Math.min(Math.max(line ?? 1, 1), doc.lines));
    // The engines count letters, and the editor counts UTF-16 units.
    const before = [...text].slice(0, (column ?? 1) - 1).join("");
    const word = /^("[^"]*"|[\p{L}\p{N}_]+|.)/u.exec(text.slice(before.length))?.[0] ?? "";
    const from = start + before.length;
    return { from: word ? from : Math.max(start, from - 1), to: from + word.length };
  }

  private extensions(name: string): Extension {
    const isRule = name.endsWith(".rule");
    return [
      lineNumbers(),
      history(),
      drawSelection(),
      bracketMatching(),
      closeBrackets(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
      isRule ? ruleLanguage(this.language) : StreamLanguage.define(toml),
      syntaxHighlighting(classHighlighter),
      autocompletion({ override: [(context) => this.complete(context, isRule)], icons: false }),
      hoverTooltip((view, at) => {
        const word = view.state.wordAt(at);
        const info = word && this.known(isRule).find(({ label }) => label === view.state.sliceDoc(word.from, word.to))?.info;
        return word && typeof info === "string" && info ? { pos: word.from, end: word.to, above: true, create: () => ({ dom: h("div", { className: "described" }, ...prose(info)) }) } : null;
      }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((it) => it.annotation(fromElsewhere))) this.onEdit(name, state.doc.toString());
      }),
    ];
  }

  private known(isRule: boolean): Completion[] {
    const { params = [], outputs = [] } = this.description ?? {};
    const named = [...params, ...outputs].map(({ name, doc }) => ({ label: name, info: doc || undefined, boost: 2 }));
    const functions = this.language.functions.map(([label, info]) => ({ label, info }));
    return isRule ? [...named, ...functions, ...this.language.keywords.map((label) => ({ label }))] : named;
  }

  private complete(context: CompletionContext, isRule: boolean) {
    const typed = context.matchBefore(/[\p{L}\p{N}_]+/u)?.text ?? "";
    const declared = context.state.doc.toString().matchAll(/\b(?:let|var|fn|table|for) +([\p{L}_][\p{L}\p{N}_]*)/gu);
    const options = [...this.known(isRule), ...[...declared].map(([, label = ""]) => ({ label, boost: 1 }))];
    // Enter takes a completion, so none is offered for dice, in comments, or for a word that is whole.
    const isIdle = typed.length < 2 || /^\d*d\d|^\d/.test(typed) || context.matchBefore(/#.*/) || options.some(({ label }) => label === typed);
    return isIdle && !context.explicit ? null : completeFromList(options.filter(({ label }) => label.startsWith(typed)))(context);
  }
}
