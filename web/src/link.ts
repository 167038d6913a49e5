// A link that holds a piece of work in its fragment, which no server ever sees.

import { fromBase64, gunzipped, gzipped, toBase64 } from "./bytes";
import { readWork, type Work } from "./work";

const START = "#work=";
const MOST_BYTES = 16 << 20;

export async function linkTo(work: Work): Promise<string> {
  const base64 = toBase64(await gzipped(JSON.stringify(work)));
  return location.href.split("#")[0] + START + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function isLink(fragment: string): boolean {
  return fragment.startsWith(START);
}

/** `null` if it was cut off or changed, which its checksum shows. */
export async function workIn(fragment: string): Promise<Work | null> {
  try {
    const bytes = fromBase64(fragment.slice(START.length).replaceAll("-", "+").replaceAll("_", "/"));
    return readWork(JSON.parse(new TextDecoder().decode(await gunzipped(bytes, MOST_BYTES))));
  } catch {
    return null;
  }
}
