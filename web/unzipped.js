/** For what the build has compressed, since many hosts do not. @param {Response} response */
export const unzipped = ({ body }) =>
  new Response(body?.pipeThrough(new DecompressionStream("gzip")));
