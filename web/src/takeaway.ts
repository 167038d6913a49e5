// Taking the work away: charts, tables, a page, a link, and files for the command line.

import { analysisName } from "./analysis";
import { fromBase64 } from "./bytes";
import { type File, messageOf, type Question } from "./calls";
import { button, dialog, h, prose, textInput } from "./dom";
import { askNow, type Engines } from "./engines";
import { linkTo } from "./link";
import { studiedParts } from "./results";
import { pageWith, setup } from "./setup";
import { baseName, isWorkbook, withFile, type Work } from "./work";

const PNG_SCALE = 2;
/** Mail and chat programs cut longer links. */
const LONG_LINK = 8_000;

function save(name: string, content: BlobPart): void {
  const link = h("a", { href: URL.createObjectURL(new Blob([content])), download: baseName(name) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function savePng(name: string, svg: string): Promise<void> {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = h("canvas", { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => blob && save(name, blob));
}

function quoted(word: string): string {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function resultButtons([name, text]: File): HTMLElement[] {
  const png = name.replace(/\.svg$/, ".png");
  return [button(name, () => save(name, text)), ...(png === name ? [] : [button(png, () => savePng(png, text))])];
}

function section(title: string, about: string, ...content: (HTMLElement | false)[]): HTMLElement {
  return h("section", {}, h("h3", {}, title), h("p", { className: "quiet" }, ...prose(about)), ...content);
}

function row(...buttons: HTMLElement[]): HTMLElement {
  return h("div", { className: "buttons" }, ...buttons);
}

/** `work` holds only its own files. `shown` is what the figures on the page answer, if there are any. */
export function offerTakeaways(engines: Engines, work: Work, analysis: string, shown: { question: Question; rolled: string[] } | null): void {
  const [name, rolls] = [analysisName(work), shown?.question.rolls ?? []];
  const stem = baseName(name).replace(/\.toml$/, "");
  const files = withFile(work.files, name, analysis);
  const fileButton = ([name, text]: File) => button(baseName(name), () => save(name, isWorkbook(name) ? fromBase64(text) : text));
  const [results, link, remark] = [row(h("span", { className: "quiet" }, "Making them…")), textInput("Link"), h("p", { className: "quiet" })];
  link.readOnly = true;
  link.onfocus = () => link.select();
  const copy = button("Copy", () => navigator.clipboard.writeText(link.value).then(() => (copy.textContent = "Copied"), () => link.focus()));
  const command = ["oddsmith", ...(rolls.length > 0 ? ["roll", ...rolls] : ["run", name]).map(quoted)].join(" ");
  const isPublic = location.protocol !== "file:" && !setup.folder;
  const box = dialog(
    "Take away",
    shown && section("Charts and tables", "Of the figures on the page.", results),
    section("For a playtester", "One file that holds this work and all of oddsmith. It needs no network.", row(button(`${stem}.html`, () => save(`${stem}.html`, pageWith(work))))),
    section("A link", isPublic ? "It holds the work itself. Nothing is sent to a server." : "It holds the work itself, but opens only where this page does. For others, send the file above.", h("div", { className: "buttons unwrapped" }, link, copy), remark),
    section("For the command line", "The files, with the controls' settings written into the analysis. This command repeats the run:", h("pre", {}, command),
      row(button(`${stem}.zip`, () => save(`${stem}.zip`, fromBase64(askNow("zip", { files })))), ...files.map(fileButton))),
  );
  void linkTo(work).then((url) => {
    link.value = url;
    remark.textContent = url.length > LONG_LINK ? "This link is long, and some programs will cut it off." : "";
  });
  if (!shown) return;
  const making = new AbortController();
  box.addEventListener("close", () => making.abort(), { once: true });
  const pending = results.firstChild;
  const made = (["sweep", ...studiedParts(shown.question)] as const).map((part) =>
    engines.ask("downloads", { ...shown, part }, making.signal).then(
      (files) => pending?.before(...files.flatMap(resultButtons)),
      (error: unknown) => pending?.before(h("p", {}, ...prose(messageOf(error)))),
    ),
  );
  void Promise.all(made).then(() => pending?.remove());
}
