// A worker is first sent the compiled engines, and then answers one call at a time.

import { ask, initSync } from "engine";

onmessage = ({ data }: MessageEvent<string | { module: WebAssembly.Module; start: string }>) => {
  if (typeof data === "string") return postMessage(ask(data));
  initSync({ module: data.module });
  ask(data.start);
};
