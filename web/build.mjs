// Builds `dist/` from its sources. With `--check`, only says whether it is as new as they are.
//
// `dist/` is committed, so that installing oddsmith takes neither Node nor a WebAssembly target.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { gzipAsync as zopfli } from "@gfx/zopfli";
import { build, transform } from "esbuild";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const [BUILT, ASSETS, STAMP] = ["target/web", "crates/present/src/render/html/assets", "web/dist/sources.json"];
const ENGINE_SOURCES = ["Cargo.toml", "Cargo.lock", ".cargo/config.toml", "web/build-engine.sh", ...readdirSync("crates").flatMap((name) => [`crates/${name}/Cargo.toml`, `crates/${name}/src`])];
const PAGE_SOURCES = ["package-lock.json", "web/build.mjs", "web/src", "web/dist/engine.js", `${ASSETS}/style.css`, `${ASSETS}/hints.js`];

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8").replaceAll("\r\n", "\n");

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesIn(path) {
  if (!existsSync(path)) return [];
  return statSync(path).isFile() ? [path] : readdirSync(path).sort().flatMap((name) => filesIn(`${path}/${name}`));
}

/** @param {string[]} paths */
function hashOf(paths) {
  const hash = createHash("sha256");
  paths.flatMap(filesIn).sort().forEach((file) => hash.update(`${file}\0${read(file)}\0`));
  return hash.digest("hex");
}

/**
 * @param {string} entry
 * @param {Record<string, string>} define
 */
async function bundled(entry, define = {}) {
  const options = { bundle: true, minify: true, target: "es2022", alias: { engine: "./web/dist/engine.js" }, define };
  const { outputFiles } = await build({ entryPoints: [entry], write: false, legalComments: "none", ...options });
  return outputFiles[0]?.text ?? "";
}

async function buildEngine() {
  execFileSync("bash", ["web/build-engine.sh", BUILT], { stdio: "inherit" });
  // Zopfli writes plain gzip, a twentieth smaller than zlib's best.
  writeFileSync("web/dist/engine.wasm.gz", await zopfli(readFileSync(`${BUILT}/engine_bg.wasm`), { numiterations: 15 }));
  writeFileSync("web/dist/engine.js", read(`${BUILT}/engine.js`));
}

async function buildPage() {
  const main = await bundled("web/src/main.ts", { WORKER_SCRIPT: JSON.stringify(await bundled("web/src/worker.ts")) });
  // The reports' own tooltips, with the two helpers that they expect.
  const hints = `{const byId = (id) => document.getElementById(id), uncover = () => {};\n${read(`${ASSETS}/hints.js`)}}`;
  const script = (main + (await transform(hints, { minify: true })).code).replaceAll("<!--", "\\x3C!--");
  const style = await transform(read(`${ASSETS}/style.css`) + read("web/src/style.css"), { loader: "css", minify: true });
  const parts = { STYLE: style.code, SCRIPT: script, SCRIPT_HASH: `sha256-${createHash("sha256").update(script).digest("base64")}` };
  const page = read("web/src/page.html").replace(/\b(STYLE|SCRIPT|SCRIPT_HASH)\b/g, (name) => parts[/** @type {keyof parts} */ (name)]);
  writeFileSync("web/dist/page.html.gz", gzipSync(page, { level: 9 }));
}

/** @type {{engine?: string, page?: string}} */
const stamp = existsSync(STAMP) ? JSON.parse(read(STAMP)) : {};
const engine = hashOf(ENGINE_SOURCES);
if (process.argv.includes("--check")) {
  if (stamp.engine !== engine || stamp.page !== hashOf(PAGE_SOURCES)) {
    console.error("web/dist is older than its sources: run `node web/build.mjs`, and commit what it writes");
    process.exit(1);
  }
} else {
  const keepsEngine = process.argv.includes("--page-only");
  if (stamp.engine !== engine && !keepsEngine) await buildEngine();
  await buildPage();
  writeFileSync(STAMP, `${JSON.stringify({ engine: keepsEngine ? stamp.engine : engine, page: hashOf(PAGE_SOURCES) }, null, 2)}\n`);
}
