// Bytes as text, and compressed.

type Bytes = Uint8Array<ArrayBuffer>;
const PIECE = 0x8000;

export function fromBase64(text: string): Bytes {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

/** As `src/cli/workbench/page.rs` writes it. A short last group is filled with the highest digit. */
function fromBase85(text: string): Bytes {
  const [first, skipped, highest] = ["#".charCodeAt(0), "<".charCodeAt(0), "x".charCodeAt(0)];
  const letters = new Uint8Array(Math.ceil(text.length / 5) * 5).fill(highest, text.length);
  new TextEncoder().encodeInto(text, letters);
  const groups = new DataView(new ArrayBuffer((letters.length / 5) * 4));
  for (let group = 0; group * 5 < letters.length; group++) {
    let number = 0;
    for (let at = group * 5; at < group * 5 + 5; at++) {
      const letter = letters[at] ?? highest;
      // Without a branch, which random letters would make the processor mispredict.
      number = (Math.imul(number, 85) + letter - first - ((skipped - letter) >>> 31)) | 0;
    }
    groups.setInt32(group * 4, number);
  }
  return new Uint8Array(groups.buffer, 0, Math.floor((text.length * 4) / 5));
}

/** Not by a timer, which a hidden tab would hold back. */
function nextTask(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((done) => (port1.onmessage = done)).finally(() => port1.close());
}

/** Decodes and gunzips piece by piece. Meanwhile its reader can begin, and a worker can start, which needs this thread. */
export function unpacking(base85: string): ReadableStream<Bytes> {
  let at = 0;
  const decoded = new ReadableStream<BufferSource>({
    async pull(out) {
      await nextTask();
      if (at < base85.length) out.enqueue(fromBase85(base85.slice(at, (at += 5 * PIECE))));
      else out.close();
    },
  });
  return decoded.pipeThrough(new DecompressionStream("gzip"));
}

export function toBase64(bytes: Bytes): string {
  let letters = "";
  for (let at = 0; at < bytes.length; at += PIECE) letters += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  return btoa(letters);
}

export async function gzipped(text: string): Promise<Bytes> {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** It fails past `most` bytes, as a short link can unpack to gigabytes. */
export async function gunzipped(bytes: Bytes, most = Infinity): Promise<Bytes> {
  let size = 0;
  const counter = new TransformStream<Bytes, Bytes>({
    transform(piece, out) {
      size += piece.length;
      if (size > most) throw new Error("it is too large");
      out.enqueue(piece);
    },
  });
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(counter);
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
