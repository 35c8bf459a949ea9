import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { createShapeCheck } from './json-shape';

// An upload travels as base64. Someone who is not signed in has only a code to send.
const signedInBodyBytes = Math.ceil(limits.artifactBytes * 1.4);
const anonymousBodyBytes = 2 * limits.definitionFileBytes;

/** The same request, whose body fails with `too_large` once it passes the sender's limit. */
export function bounded(request: Request, isSignedIn: boolean): Request {
  if (!request.body) return request;
  const mostBytes = isSignedIn ? signedInBodyBytes : anonymousBodyBytes;
  const checkShape = createShapeCheck();
  let bytes = 0;
  // It waits for the body's end: one that is left half read blocks its connection's next request.
  let misshapen: CountersignError | null = null;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > mostBytes) {
        const message = `The request is over the limit of ${Math.round(mostBytes / 2 ** 20)} MB.`;
        throw new CountersignError('too_large', message);
      }
      misshapen ??= checkShape(chunk);
      if (!misshapen) controller.enqueue(chunk);
    },
    flush() {
      if (misshapen) throw misshapen;
    },
  });
  const { method, headers, signal } = request;
  const init = { method, headers, signal, body: request.body.pipeThrough(counter), duplex: 'half' };
  return new Request(request.url, init);
}
