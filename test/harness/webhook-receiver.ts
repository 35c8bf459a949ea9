import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Webhook } from 'standardwebhooks';

/** Receives webhooks on loopback, and refuses with 401 any that `verifier` does. */
export async function startWebhookReceiver(verifier: Webhook) {
  const requests: { path: string; id: string; body: string; verified: boolean }[] = [];
  /** What to answer the next requests with, in turn, before going back to 204. */
  const answers: (number | 'silence')[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const headers = request.headers as Record<string, string>;
    let verified = true;
    try {
      verifier.verify(body, headers);
    } catch {
      verified = false;
    }
    requests.push({ path: request.url ?? '', id: headers['webhook-id'] ?? '', body, verified });
    const answer = verified ? (answers.shift() ?? 204) : 401;
    if (answer !== 'silence') response.writeHead(answer, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
    requests,
    answers,
    events: () => requests.filter(({ verified }) => verified).map(({ body }) => JSON.parse(body)),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
