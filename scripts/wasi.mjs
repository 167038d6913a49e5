// Runs a WebAssembly program under Node, with the current folder as its own.
/// <reference types="node" />
import { readFileSync } from "node:fs";
import { argv, exit } from "node:process";
import { WASI } from "node:wasi";

const args = argv.slice(2);
const wasi = new WASI({ version: "preview1", args, preopens: { ".": "." }, returnOnExit: true });
const imports = { wasi_snapshot_preview1: wasi.wasiImport };
const program = new WebAssembly.Module(readFileSync(args[0]));
exit(wasi.start(new WebAssembly.Instance(program, imports)));
