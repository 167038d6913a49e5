// The engines: on the page's own thread for light work on text, and in workers for all that may be slow.

import init, { ask } from "engine";
import { fromBase85, gunzipped } from "./bytes";
import { answerIn, type Calls, type File, type Language, Refusal } from "./calls";

/** A call that is no longer wanted may take so long to end by itself, which saves starting a worker. */
const GRACE_MS = 40;

type Light = "start" | "readAnalysis" | "editAnalysis" | "import" | "csv" | "zip";

export function askNow<K extends Light>(call: K, fields: Calls[K][0]): Calls[K][1] {
  return answerIn<K>(ask(JSON.stringify({ call, ...fields })));
}

export class Engines {
  private readonly idle: Worker[] = [];
  private readonly script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

  private constructor(
    private readonly module: WebAssembly.Module,
    private readonly stock: File[],
    /** How many calls are worth running side by side. */
    readonly cores: number,
    readonly language: Language,
  ) {
    this.idle.push(this.newWorker());
  }

  static async load(base85: string, stock: File[]): Promise<Engines> {
    const module = await WebAssembly.compile(await gunzipped(fromBase85(base85)));
    await init({ module_or_path: module });
    return new Engines(module, stock, Math.max(1, navigator.hardwareConcurrency || 1), askNow("start", { stock }));
  }

  /** Workers share no memory, so the only way to stop one is to end it. */
  ask<K extends keyof Calls>(call: K, fields: Calls[K][0], signal?: AbortSignal): Promise<Calls[K][1]> {
    return new Promise<string>((resolve, reject) => {
      signal?.throwIfAborted();
      const worker = this.idle.pop() ?? this.newWorker();
      let ending: number | undefined;
      const abandon = () => {
        reject(signal?.reason);
        ending = window.setTimeout(() => this.replace(worker), GRACE_MS);
      };
      const settle = () => {
        signal?.removeEventListener("abort", abandon);
        clearTimeout(ending);
      };
      signal?.addEventListener("abort", abandon, { once: true });
      worker.onmessage = ({ data }: MessageEvent<string>) => {
        settle();
        if (this.idle.length > this.cores) worker.terminate();
        else this.idle.push(worker);
        resolve(data);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        settle();
        this.replace(worker);
        reject(Refusal.of("This ran out of memory in the browser, and was stopped", "sweep fewer values, or record fewer outputs"));
      };
      worker.postMessage(JSON.stringify({ call, ...fields }));
    }).then(answerIn<K>);
  }

  private replace(worker: Worker): void {
    worker.terminate();
    if (this.idle.length === 0) this.idle.push(this.newWorker());
  }

  private newWorker(): Worker {
    const worker = new Worker(this.script);
    worker.postMessage({ module: this.module, start: JSON.stringify({ call: "start", stock: this.stock }) });
    return worker;
  }
}
