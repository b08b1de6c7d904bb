// Downloads one of the runtime's packs. They are compressed by the build, since many hosts do not.
import { FetchError, fetchFile } from "../site.js";
import { say } from "../words.js";
import { BROTLI } from "./pack.js";

const STALL_MS = 30_000;

/**
 * The answer to a request that pages/opening.js has made, if it is a good one.
 * @param {RuntimePack} pack
 * @param {AbortSignal} signal
 * @returns {Promise<Response | undefined>}
 */
async function begun({ url }, signal) {
  window.forwardLabDownloads ??= new Map(); // so that it begins none after this
  const responses = window.forwardLabDownloads;
  const stalled = new Promise((resolve) => signal.addEventListener("abort", resolve));
  const response = await Promise.race([responses.get(url), stalled]);
  responses.delete(url);
  return response?.ok ? response : undefined;
}

/**
 * @param {RuntimePack} pack
 * @param {(received: number) => void} [onProgress]
 * @param {RequestCache} [cache]
 * @returns {Promise<Blob>}
 */
export async function download(pack, onProgress, cache = "default") {
  const stall = new AbortController();
  const expectMore = () => setTimeout(() => stall.abort(), STALL_MS);
  let timer = expectMore();
  let received = 0;
  const count = new TransformStream({
    transform(chunk, stream) {
      clearTimeout(timer);
      timer = expectMore();
      received += chunk.length;
      onProgress?.(received);
      stream.enqueue(chunk);
    },
  });
  try {
    const { body } = await ((await begun(pack, stall.signal)) ??
      fetchFile(pack.url, { signal: stall.signal, cache }));
    const unzipped = body
      ?.pipeThrough(count, { signal: stall.signal })
      .pipeThrough(new DecompressionStream("gzip"));
    const headers = { "Content-Type": pack.brotli ? BROTLI : "" };
    return await new Response(unzipped, { headers }).blob();
  } catch (error) {
    if (error instanceof FetchError) throw error;
    if (stall.signal.aborted)
      throw new FetchError(say("The download stalled. Check your connection."));
    // The browser's own cache may hold a bad copy.
    if (cache === "default") return download(pack, onProgress, "reload");
    throw new FetchError(
      say("{url} arrived damaged or incomplete. The connection may have been cut.", {
        url: pack.url,
      }),
    );
  } finally {
    clearTimeout(timer);
  }
}
