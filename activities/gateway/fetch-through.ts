import { request as httpRequest, type IncomingMessage } from 'node:http';
import { type Duplex, duplexPair } from 'node:stream';

/** A `fetch` that opens no socket: each request is a connection in memory, handed to `accept`. */
export function fetchThrough(accept: (socket: Duplex) => void): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const body = Buffer.from(await request.arrayBuffer());
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      httpRequest(request.url, {
        method: request.method,
        headers: Object.fromEntries(request.headers),
        signal: init?.signal ?? request.signal,
        createConnection: () => connect(accept),
      })
        .on('response', resolve)
        .on('error', reject)
        .end(body);
    });
    const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [
      name,
      String(value),
    ]);
    return new Response(bodyOf(reply), { status: reply.statusCode, headers });
  };
}

function connect(accept: (socket: Duplex) => void): Duplex {
  const [near, far] = duplexPair();
  near.once('close', () => far.destroy());
  far.once('close', () => near.destroy());
  accept(far);
  return near;
}

function bodyOf(reply: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks: AsyncIterator<Uint8Array> = reply[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    cancel: () => void reply.destroy(),
  });
}
