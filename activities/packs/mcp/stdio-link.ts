import { mkdir } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { startWatched } from '../../sandbox/watchdog';
import { withScratch } from '../../work/scratch';
import type { PackDependencies } from '../capability';

export const longestMessageBytes = 16 * 1024 * 1024;
const graceMs = 1000;

export interface Link {
  transport: Transport;
  /** What may explain a lost connection, such as the end of the server's standard error. */
  lastWords(): string;
  end(): Promise<void>;
}

/** Runs a server outside the sandbox, tied to the life of this process. */
export function linkToCommand(
  dependencies: Pick<PackDependencies, 'home' | 'env' | 'log' | 'secrets'>,
  command: string[],
  variables: Record<string, string>,
): Link {
  const PATH = dependencies.env.PATH ?? '/usr/bin:/bin';
  const stop = new AbortController();
  let [stderr, flood] = ['', ''];
  let stdin: NodeJS.WritableStream | undefined;
  let gone: Promise<void> | undefined;

  async function serve(folder: string, onStarted: () => void): Promise<void> {
    const home = join(folder, 'home');
    await mkdir(home);
    const env = { PATH, HOME: home, ...variables };
    const server = startWatched(
      { command, env, cwd: home, home },
      PATH.split(delimiter),
      stop.signal,
    );
    const buffer = new ReadBuffer({ maxBufferSize: longestMessageBytes });
    stdin = server.stdin;
    server.stderr.on('data', (chunk) => {
      stderr = `${stderr}${chunk}`.slice(-20_000);
    });
    server.stdout.on('data', (chunk: Buffer) => {
      try {
        buffer.append(chunk);
      } catch {
        flood = `It sent a message of more than ${longestMessageBytes / 2 ** 20} MB.`;
        stop.abort();
      }
      deliver(buffer, transport);
    });
    onStarted();
    await server.exited;
  }

  async function end(): Promise<void> {
    stdin?.end();
    const timer = setTimeout(() => stop.abort(), graceMs);
    await gone;
    clearTimeout(timer);
  }

  const transport: Transport = {
    start: () =>
      new Promise((started, failed) => {
        gone = withScratch(dependencies, (folder) => serve(folder, started))
          .catch(failed)
          .finally(() => transport.onclose?.());
      }),
    send: async (message) => void stdin?.write(serializeMessage(message)),
    close: end,
  };
  const lastWords = (): string => flood || dependencies.secrets.scrub(stderr).trim().slice(-600);
  return { transport, lastWords, end };
}

function deliver(buffer: ReadBuffer, transport: Transport): void {
  for (let more = true; more; ) {
    try {
      const message = buffer.readMessage();
      if (message) transport.onmessage?.(message);
      else more = false;
    } catch {
      // Servers print banners and logs among their messages. The line is used up.
    }
  }
}
