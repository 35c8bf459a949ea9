import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Response } from 'undici';
import { callLimits } from '../call-limits';
import type { Failure } from './failures';
import { createKeyFilter } from './hide-key';

/** The agent's end of one call. */
export interface Caller {
  response: ServerResponse;
  /** It has hung up, or the session is closing. */
  gone: AbortSignal;
}

const passedHeaders = [
  'content-type',
  'retry-after',
  'request-id',
  'x-request-id',
  'x-should-retry',
];

/**
 * Passes a reply on as it comes, no faster than the agent reads. If the agent is gone it still reads
 * to the end, where the usage is. Once `watch` returns `hold`, the rest waits for the function that
 * is returned, which also ends the response.
 */
export async function relay(
  reply: Response,
  { response, gone }: Caller,
  key: string | null,
  watch: (chunk: Uint8Array) => 'pass' | 'hold',
): Promise<() => void> {
  const filter = createKeyFilter(key);
  const held: Buffer[] = [];
  let bytes = 0;
  response.writeHead(reply.status, headersOf(reply, key)).flushHeaders();
  for await (const chunk of reply.body ?? []) {
    bytes += chunk.length;
    if (bytes > callLimits.replyBytes) throw new Error('the reply is too large');
    const holding = watch(chunk) === 'hold';
    if (gone.aborted) continue;
    if (holding) held.push(filter.pass(chunk));
    else if (!response.write(filter.pass(chunk))) {
      await once(response, 'drain', { signal: gone }).catch(() => null);
    }
  }
  return () => response.end(Buffer.concat([...held, filter.flush()]));
}

export async function readFailure(reply: Response, key: string | null): Promise<Failure> {
  return { status: reply.status, headers: headersOf(reply, key), text: await startOf(reply, key) };
}

async function startOf(reply: Response, key: string | null): Promise<string> {
  const filter = createKeyFilter(key);
  let text = Buffer.alloc(0);
  try {
    for await (const chunk of reply.body ?? []) {
      text = Buffer.concat([text, filter.pass(chunk)]);
      if (text.length > callLimits.errorBytes) return text.toString();
    }
    return Buffer.concat([text, filter.flush()]).toString();
  } catch {
    // Its status has said what matters.
    return text.toString();
  }
}

function headersOf(reply: Response, key: string | null): Record<string, string> {
  const entries = passedHeaders.flatMap((name) => {
    const value = reply.headers.get(name);
    if (value === null) return [];
    const filter = createKeyFilter(key);
    const hidden = Buffer.concat([filter.pass(Buffer.from(value, 'latin1')), filter.flush()]);
    return [[name, hidden.toString('latin1')]];
  });
  return Object.fromEntries(entries);
}
