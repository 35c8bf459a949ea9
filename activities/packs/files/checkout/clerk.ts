import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { splitLines } from '../../../agents/split-lines';
import { childController } from '../../../sandbox/child-controller';
import type { Sandbox } from '../../../sandbox/sandbox';
import type { Bench } from '../../capability';
import { clerkSource } from './clerk-source';

/** One process in the sandbox that carries out every file order of a turn, one at a time. */
interface Clerk {
  /** Its reply, or `null` if it is gone. */
  send(order: object, signal: AbortSignal): Promise<string | null>;
  isGone(): boolean;
}

export type Order = {
  verb: 'list' | 'grep' | 'read' | 'edit' | 'write' | 'move' | 'delete';
} & Record<string, unknown>;

const replyMs = 60_000;
const replyCharacters = 256 * 1024;
const Refused = z.object({ refused: z.string() });

const clerks = new WeakMap<Sandbox, Promise<Clerk | null>>();

/** The clerk starts with the first order, and ends with the sandbox. */
export function askClerk<T>(
  { sandbox, signal }: Bench,
  order: Order,
  reply: z.ZodType<T>,
): Promise<T> {
  const asked = (clerks.get(sandbox) ?? Promise.resolve(null)).then(async (known) => {
    const clerk = known && !known.isGone() ? known : startClerk(sandbox);
    return { clerk, line: await clerk.send(order, signal) };
  });
  clerks.set(
    sandbox,
    asked.then(
      ({ clerk }) => clerk,
      () => null,
    ),
  );
  return asked.then(({ line }) => readReply(line, order, reply));
}

function readReply<T>(line: string | null, { verb }: Order, reply: z.ZodType<T>): T {
  const json = decoded(line);
  const refused = Refused.safeParse(json);
  if (refused.success) throw new CountersignError('refused', refused.data.refused);
  const parsed = reply.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new CountersignError(
    'unavailable',
    `files.${verb} was ended before it answered. Look at the file, and try again.`,
  );
}

function decoded(line: string | null): unknown {
  try {
    return JSON.parse(line ?? '');
  } catch {
    return null;
  }
}

function startClerk(sandbox: Sandbox): Clerk {
  const stop = new AbortController();
  const { stdin, stdout, stderr, exited } = sandbox.start({
    command: [process.execPath, '-e', clerkSource],
    env: {},
    signal: stop.signal,
  });
  let onReply: (line: string | null) => void = () => {};
  const lines = splitLines((line) => {
    onReply(line);
    return false;
  }, replyCharacters);
  stdout.on('data', lines.add);
  stderr.resume();
  stop.signal.addEventListener('abort', () => onReply(null));
  void exited.then(() => stop.abort());

  return {
    isGone: () => stop.signal.aborted,
    async send(order, signal) {
      if (signal.aborted) return null;
      const waiting = childController(signal);
      waiting.signal.addEventListener('abort', () => stop.abort());
      const timer = setTimeout(() => stop.abort(), replyMs);
      const line = await new Promise<string | null>((resolve) => {
        onReply = resolve;
        stdin.write(`${JSON.stringify(order)}\n`);
      });
      clearTimeout(timer);
      waiting.release();
      return line;
    },
  };
}
