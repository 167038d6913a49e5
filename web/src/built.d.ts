// What `build.mjs` supplies.

declare module "engine" {
  export function initSync(options: { module: WebAssembly.Module }): unknown;
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function ask(call: string): string;
}

declare const WORKER_SCRIPT: string;
