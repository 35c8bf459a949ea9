import { request as httpRequest, type IncomingMessage } from 'node:http';
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { outerProxyHeaders } from '../../gateway/outer-proxy';
import { endpointFor, FetchFailure, type Guard, reach } from './reach';

export interface Hop {
  url: URL;
  method: string;
  headers: Headers;
  body: Buffer | null;
}

// The Host header is ours: a shared server must not be asked for a site that is not listed.
const ownHeaders = /^(host|connection|content-length|transfer-encoding|upgrade|expect|proxy-.*)$/;
const decoders = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** One request on a connection of its own, so that a failure before it is open surely sent nothing. */
export async function exchange(guard: Guard, hop: Hop, signal?: AbortSignal): Promise<Response> {
  const { url } = hop;
  const headers = headersOf(guard, hop);
  const { socket, plainProxy } = await reach(guard, url);
  if (signal?.aborted) {
    socket.destroy();
    throw new FetchFailure(
      'unavailable',
      `The request to ${url.host} was stopped before it left.`,
      false,
    );
  }
  try {
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      httpRequest({
        method: hop.method,
        path: (plainProxy ? url.origin : '') + url.pathname + url.search,
        headers: { ...headers, ...(plainProxy && outerProxyHeaders(plainProxy)) },
        createConnection: () => socket,
        signal,
      })
        .on('response', resolve)
        .on('error', reject)
        .on('close', () => reject(new Error('the connection closed')))
        .end(hop.body ?? undefined);
    });
    answer.once('close', () => socket.destroy());
    return responseOf(answer, hop);
  } catch (error) {
    socket.destroy();
    const reason = messageOf(signal?.aborted ? signal.reason : error);
    throw new FetchFailure('unavailable', `${url.host} did not answer: ${reason}.`, true);
  }
}

function headersOf({ endpoints = [] }: Guard, hop: Hop): Record<string, string> {
  const headers = new Headers({ 'user-agent': 'Countersign', accept: '*/*' });
  const credentials = Object.entries(endpointFor(endpoints, hop.url)?.headers ?? {});
  for (const [name, value] of [...hop.headers, ...credentials]) {
    if (!ownHeaders.test(name.toLowerCase())) headers.set(name, value);
  }
  if (hop.body) headers.set('content-length', String(hop.body.length));
  return { host: hop.url.host, ...Object.fromEntries(headers) };
}

function responseOf(answer: IncomingMessage, { url, method }: Hop): Response {
  const status = answer.statusCode ?? 502;
  const headers = new Headers();
  for (const [name, values = []] of Object.entries(answer.headersDistinct)) {
    for (const value of values) headers.append(name, value);
  }
  const empty = method === 'HEAD' || [204, 205, 304].includes(status);
  if (empty) answer.resume();
  const response = new Response(empty ? null : streamOf(answer), { status, headers });
  return Object.defineProperty(response, 'url', { value: url.href });
}

function streamOf(answer: IncomingMessage): ReadableStream<Uint8Array> {
  const decoder = decoders.get(answer.headers['content-encoding'] ?? '')?.();
  // A failure reaches the reader through the last stream.
  const body: Readable = decoder ? pipeline(answer, decoder, () => {}) : answer;
  const chunks: AsyncIterator<Uint8Array> = body[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: () => void body.destroy(),
  });
}
