import type { IncomingMessage } from 'node:http';
import { callLimits } from '../call-limits';
import { isJson, type Json } from '../formats/format';
import { Refusal } from '../refusal';

const MB = 1024 * 1024;

/** `hold` is told of each piece that is kept, and says whether the session has room for it. */
export async function readBody(
  request: IncomingMessage,
  hold: (bytes: number) => boolean,
): Promise<Json> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // Left open, so that a refusal can still be sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > callLimits.requestBytes) {
      throw new Refusal(
        413,
        `The request is over the limit of ${callLimits.requestBytes / MB} MB.`,
      );
    }
    if (!hold(chunk.length)) {
      const limit = `${callLimits.heldRequestBytes / MB} MB`;
      throw new Refusal(
        429,
        `Requests of over ${limit} in all are under way. Wait for one to end.`,
      );
    }
    chunks.push(chunk);
  }
  try {
    const body: unknown = JSON.parse(Buffer.concat(chunks).toString());
    // Parsing takes any depth of nesting, and writing it out again does not.
    if (isJson(body) && JSON.stringify(body)) return body;
  } catch {
    // Refused below, like any other body that is not an object.
  }
  throw new Refusal(
    400,
    'The request must be one JSON object, uncompressed and of ordinary depth.',
  );
}
