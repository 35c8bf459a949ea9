import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, Socket } from 'node:net';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';

export const loopback = '127.0.0.1';
export const defaultPort = 4717;

export function isPortFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer();
    server.once('error', () => resolve(false));
    server.listen(port, loopback, () => server.close(() => resolve(true)));
  });
}

/**
 * Below the range that the system gives to outgoing connections, so that none of those takes the
 * port while its server restarts.
 */
export async function freePort(): Promise<number> {
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = randomInt(10_000, 32_768);
    if (await isPortFree(port)) return port;
  }
  throw new CountersignError(
    'unavailable',
    `Cannot listen on ${loopback}. Check that the loopback interface is up.`,
  );
}

/** The console's port. Unless one is named, the last one is kept so that old links still work. */
export async function choosePort(asked: number | undefined, last: number | null): Promise<number> {
  if (!asked && last && (await isPortFree(last))) return last;
  if (asked === 0) return freePort();
  const port = asked ?? defaultPort;
  if (await isPortFree(port)) return port;
  throw new CountersignError(
    'conflict',
    `Port ${port} is taken by another program, or closed to this user. Stop that program, or ` +
      'choose another port with `countersign up --port N` (0 picks a free one).',
  );
}

/** Why no connection can be made, or `null` if one can. */
export async function connectionProblem(host: string, port: number): Promise<string | null> {
  const socket = new Socket();
  try {
    await once(socket.connect(port, host), 'connect', { signal: AbortSignal.timeout(10_000) });
    return null;
  } catch (error) {
    return messageOf(error) || 'no connection';
  } finally {
    socket.destroy();
  }
}
