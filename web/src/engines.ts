// The engines: on the page's own thread for light work on text, and in workers for all that may be slow.

import init, { ask } from "engine";
import { unpacking } from "./bytes";
import { answerIn, type Calls, type File, type Language, Refusal } from "./calls";

/** A call that is no longer wanted may take so long to end by itself, which saves starting a worker. */
const GRACE_MS = 40;

type Light = "start" | "readAnalysis" | "editAnalysis" | "import" | "csv" | "zip";

export function askNow<K extends Light>(call: K, fields: Calls[K][0]): Calls[K][1] {
  return answerIn<K>(ask(JSON.stringify({ call, ...fields })));
}

const workerScript = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

function supplied(worker: Worker, module: WebAssembly.Module, stock: File[]): Worker {
  worker.postMessage({ module, start: JSON.stringify({ call: "start", stock }) });
  return worker;
}

export class Engines {
  private constructor(
    private readonly module: WebAssembly.Module,
    private readonly stock: File[],
    private readonly idle: Worker[],
    /** How many calls are worth running side by side. */
    readonly cores: number,
    readonly language: Language,
  ) {}

  /** The first worker starts while the engines are unpacked, and they are compiled as they come. */
  static async load(base85: string, stock: File[]): Promise<Engines> {
    const worker = new Worker(workerScript);
    const module = await WebAssembly.compileStreaming(new Response(unpacking(base85), { headers: { "Content-Type": "application/wasm" } }));
    const idle = [supplied(worker, module, stock)];
    await init({ module_or_path: module });
    return new Engines(module, stock, idle, Math.max(1, navigator.hardwareConcurrency || 1), askNow("start", { stock }));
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
    return supplied(new Worker(workerScript), this.module, this.stock);
  }
}
