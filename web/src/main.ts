// Starts the page, and ties its parts together.

import { analysisName, keysOf, methodOf, ownQuestion, pinOf, questionOf } from "./analysis";
import { type Description, type Edit, messageOf } from "./calls";
import { Controls } from "./controls";
import { byId, h } from "./dom";
import { askNow, Engines } from "./engines";
import { FilesPanel } from "./files";
import { Folder } from "./folder";
import { offerGallery, workOf } from "./gallery";
import { isLink, workIn } from "./link";
import { askForMeasure, drawMeasures } from "./measures";
import { notify } from "./notices";
import { Results } from "./results";
import { type Change, Session } from "./session";
import { setup } from "./setup";
import { drawStudies } from "./studies";
import { offerTakeaways } from "./takeaway";
import { freeName, nothingTried, readWork, textOf, type Work } from "./work";

const DICE_KEYS = ["method", "trials", "seed"] as const;

class Workbench {
  private readonly files: FilesPanel;
  private readonly controls: Controls;
  private readonly results: Results;
  /** Whether what is being tried has changed other than through its own control. */
  private mustRedraw = true;

  constructor(
    private readonly engines: Engines,
    private readonly session: Session,
  ) {
    [this.files, this.controls] = [new FilesPanel(engines, session), new Controls(session)];
    this.results = new Results(engines, session, {
      described: (description) => this.describe(description),
      mistaken: (mistakes) => this.files.mark(mistakes),
      wayTo: (mistake) => (this.files.canShow(mistake) ? () => this.files.goTo(mistake) : null),
    });
    session.onChange = (change) => this.follow(change);
    if (session.folder) session.folder.onSaving = () => this.drawState();
    this.wire();
  }

  private wire(): void {
    const { session, results } = this;
    const described = (act: (description: Description) => void) => () => results.description && act(results.description);
    byId("open").onclick = () => session.mayLeave() && offerGallery(session);
    byId("quick").oninput = () => results.refresh();
    byId("add-measure").onclick = described((description) => askForMeasure(session, description));
    byId("to-folder").onclick = () => this.moveToFolder();
    byId("take-away").onclick = () => offerTakeaways(this.engines, this.ownWork(), this.analysisText(), results.shown);
    byId("pin").onclick = () => this.togglePin();
    byId("reset").onclick = () => {
      Object.assign(session.work.trying, { settings: [], dice: {} });
      session.changed("files");
    };
    byId("keep").onclick = () => this.keep();
    for (const key of DICE_KEYS) {
      byId(key).oninput = () => {
        session.work.trying.dice[key] = byId<HTMLInputElement>(key).value.trim() || undefined;
        session.changed();
      };
    }
  }

  private togglePin(): void {
    const [{ work }, { description }] = [this.session, this.results];
    if (work.pin) work.pin = null;
    else if (description && byId("results").dataset.state !== "mistaken") work.pin = pinOf(work, description, this.ownWork().files);
    else return notify("mend", "There is no result to pin. Mend the mistake first.");
    this.session.changed();
  }

  private keep(): void {
    const { session } = this;
    const { work } = session;
    const before = keysOf(ownQuestion(work).text);
    if (!this.results.description || before.rule === undefined) return notify("mend", "Mend the mistake first, and then press Keep again.");
    // The page leaves out an analysis's cross-check, but the file should keep it.
    const edits: Edit[] = before.method === "both" && !work.trying.dice.method ? [{ edit: "set", key: "method", value: "both" }] : [];
    const text = askNow("editAnalysis", { text: this.analysisText(), edits });
    const after = keysOf(text);
    const isLost = (key: string) => before[key] !== undefined && JSON.stringify(before[key]) !== JSON.stringify(after[key]);
    if (["answer", "chart"].some(isLost)) session.putAside(work.main);
    session.keepTried(analysisName(work) === work.main ? work.main : freeName(work.files, analysisName(work), ""), text);
  }

  /** Without the folder's other files, which are nobody else's business. */
  private ownWork(): Work {
    const names = this.files.names();
    return { ...this.session.work, files: this.session.work.files.filter(([name]) => names.includes(name)) };
  }

  private analysisText(): string {
    const { work } = this.session;
    return (this.results.description ? questionOf(work, this.results.description) : ownQuestion(work)).text;
  }

  /** Into a folder of its own, so that no file is in the way. */
  private moveToFolder(): void {
    const { folder, work } = this.session;
    if (!folder) return;
    const [stem, known] = [work.main.replace(/\.\w+$/, "").replaceAll("/", "-"), folder.files()];
    const isFree = (start: string) => work.files.every(([name]) => textOf(known, start + name) === undefined);
    const start = ["", ...known.map((_, at) => `${stem}-${at + 2}/`)].find(isFree) ?? "";
    work.files.forEach(([name, text]) => folder.edit(start + name, text));
    this.session.openInFolder(start + work.main);
    Object.assign(this.session.work, { trying: work.trying });
    this.session.changed("files");
  }

  private follow(change: Change): void {
    if (change === "opened") {
      this.files.reset();
      this.results.clear();
      // If the new work has a mistake, the old one's would stay, and act on the wrong files.
      ["controls", "measures", "study-list", "study-forms"].forEach((id) => byId(id).replaceChildren());
      delete byId("study-forms").dataset.shape;
    }
    if (change !== "files") byId<HTMLInputElement>("quick").value = "";
    // First, so that a worker is busy while the rest is drawn.
    this.results.refresh();
    if (change !== "edited") this.drawDice();
    this.mustRedraw ||= change !== "edited";
    this.files.draw();
    this.drawState();
  }

  private describe(description: Description): void {
    this.files.describe(description);
    this.controls.draw(description, this.mustRedraw);
    drawMeasures(this.session);
    drawStudies(this.session, description);
    this.mustRedraw = false;
  }

  private drawDice(): void {
    const { work } = this.session;
    const keys = keysOf(ownQuestion(work).text);
    byId<HTMLSelectElement>("method").value = methodOf(work, keys);
    for (const [key, usual] of [["trials", "1M"], ["seed", "1"]] as const) {
      Object.assign(byId<HTMLInputElement>(key), { value: work.trying.dice[key] ?? "", placeholder: String(keys[key] ?? usual) });
    }
  }

  private drawState(): void {
    const { work, keeping, folder, isInFolder } = this.session;
    if (!work) return;
    document.title = `${work.title} · oddsmith`;
    byId("keeping").textContent = keeping;
    byId("to-folder").hidden = !folder || isInFolder;
    byId("pin").textContent = work.pin ? "Unpin" : "Pin";
    byId("reset").hidden = work.trying.settings.length + Object.values(work.trying.dice).filter(Boolean).length === 0;
    byId("tried").hidden = JSON.stringify(work.trying) === JSON.stringify(nothingTried());
  }
}

/** Someone else's work opens as a new one, and never in place of the user's own. */
async function openLink(session: Session): Promise<boolean> {
  if (!isLink(location.hash) || !session.mayLeave()) return false;
  const work = await workIn(location.hash);
  if (work) session.openNew(work);
  else notify("link", "This link was cut off or changed on its way, so the work in it cannot be read. Ask for it again, or for the one-file page.");
  return work !== null;
}

async function start(): Promise<void> {
  const engines = await Engines.load(byId("engine").textContent, setup.stock);
  document.head.append(h("style", {}, `@media screen and (prefers-color-scheme: dark) { ${engines.language.darkStyle} }`));
  const session = new Session(setup.folder ? await Folder.open(setup.folder) : null);
  const shared = readWork(setup.shared);
  byId<HTMLDetailsElement>("rule").open = !shared && matchMedia("(min-width: 56rem)").matches;
  document.body.classList.remove("starting");
  new Workbench(engines, session);
  addEventListener("hashchange", () => void openLink(session));
  if ((await openLink(session)) || session.reopen(shared !== null)) return;
  const first = session.folderEntries()[0];
  if (shared) session.openNew(shared);
  else if (!first || !session.openInFolder(first.main)) session.openNew(workOf(setup.starter));
}

start().catch((error: unknown) => {
  const lacksWasm = typeof WebAssembly === "undefined" || error instanceof WebAssembly.CompileError;
  const why = lacksWasm ? "This browser has no WebAssembly, or has it switched off. oddsmith needs it to roll dice: try a current Chrome, Edge, Firefox or Safari." : `oddsmith could not start: ${messageOf(error)}`;
  byId("starting").textContent = why;
  document.body.classList.add("starting");
});
