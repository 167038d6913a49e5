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
export function fromBase85(text: string): Bytes {
  const [first, skipped] = ["#".charCodeAt(0), "<".charCodeAt(0)];
  const groups = new DataView(new ArrayBuffer(Math.ceil(text.length / 5) * 4));
  for (let group = 0; group * 5 < text.length; group++) {
    let number = 0;
    for (let at = group * 5; at < group * 5 + 5; at++) {
      const letter = text.charCodeAt(at);
      number = number * 85 + (at < text.length ? letter - first - Number(letter > skipped) : 84);
    }
    groups.setUint32(group * 4, number);
  }
  return new Uint8Array(groups.buffer, 0, Math.floor((text.length * 4) / 5));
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
