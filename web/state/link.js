// Packs data into text for a link. Gzip's own checksum tells when a link has been cut short.

import { say } from "../words.js";
import { fromBase64 } from "./base64.js";

const MAX_UNPACKED_BYTES = 2_000_000;

/** @param {object} data */
export async function packLink(data) {
  const json = new Blob([JSON.stringify({ version: 1, ...data })]);
  const bytes = await new Response(
    json.stream().pipeThrough(new CompressionStream("gzip")),
  ).arrayBuffer();
  const binary = Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * The result is untrusted, apart from being an object.
 * @param {string} text
 * @param {number} [newest] the latest version of the format that the caller reads
 * @returns {Promise<any>}
 */
export async function unpackLink(text, newest = 1) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, stream) {
      size += chunk.length;
      if (size > MAX_UNPACKED_BYTES) throw new RangeError("too large");
      stream.enqueue(chunk);
    },
  });
  let data;
  try {
    const packed = text.match(/^[\w-]*/)?.[0] ?? ""; // chat programs add full stops and brackets
    const zipped = new Blob([fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"))]);
    data = await new Response(
      zipped.stream().pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit),
    ).json();
  } catch {
    throw new Error(
      size > MAX_UNPACKED_BYTES
        ? say("This link holds more than the limit of 2 MB.")
        : say(
            "This link is incomplete: it was cut short or damaged on its way. Ask for the whole link again.",
          ),
    );
  }
  if (!(data?.version >= 1 && data.version <= newest))
    throw new Error(say("This link is from another version of Forward Lab."));
  return data;
}
