import { setTimeout as sleep } from 'node:timers/promises';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { digestOfBytes } from '../../ledger/digest';
import { errorOf } from './errors';
import { type Answer, waitAskedBy } from './rate-limit';
import { type Account, type Call, send } from './send';

export interface GitHubClient {
  one<T>(call: Call, schema: z.ZodType<T>): Promise<T>;
  /** The items of every page, read as they are needed. */
  each<T>(call: Call, schema: z.ZodType<T>): AsyncGenerator<T>;
  /** `null` if nothing has changed since `call.etag`, which costs none of the rate limit. */
  ifChanged<T>(call: Call, schema: z.ZodType<T>): Promise<{ value: T; etag: string | null } | null>;
}

export interface Patience {
  /** A longer wait for a rate limit throws `unavailable`, and is left to the caller's retries. */
  longestWaitMs?: number;
  signal?: AbortSignal;
}

const mostTries = 4;
const mostPages = 100;

/** Until when each token must rest. GitHub may ban one that goes on sending while it is limited. */
const restingUntilMs = new Map<string, number>();

export function createClient(account: Account, patience: Patience = {}): GitHubClient {
  return {
    one: async (call, schema) => read(await ask(account, call, patience), call, schema),
    async ifChanged(call, schema) {
      const answer = await ask(account, call, patience);
      if (answer.status === 304) return null;
      return { value: read(answer, call, schema), etag: answer.headers.etag?.toString() ?? null };
    },
    async *each(call, schema) {
      let query: Record<string, unknown> = { per_page: 100 };
      for (let pages = 0; pages < mostPages; pages += 1) {
        const parameters = { ...call.parameters, ...query };
        const answer = await ask(account, { ...call, parameters }, patience);
        yield* read(answer, call, z.array(schema));
        const next = /<([^>]+)>;\s*rel="next"/.exec(`${answer.headers.link}`)?.[1];
        if (!next) return;
        // Only its place in the list is taken from the link, so that no link leads the token away.
        const { page, per_page, after } = Object.fromEntries(
          new URL(next, account.url).searchParams,
        );
        query = { page, per_page, after };
      }
      throw new CountersignError(
        'too_large',
        `To ${call.doing} takes more than ${mostPages} pages.`,
      );
    },
  };
}

/** A request that a rate limit turned away did nothing, so only such a one is sent again. */
async function ask(
  account: Account,
  call: Call,
  { longestWaitMs = 90_000, signal }: Patience,
): Promise<Answer> {
  const key = digestOfBytes(`${account.url} ${account.token}`);
  for (let tries = 0; ; tries += 1) {
    const untilMs = restingUntilMs.get(key) ?? 0;
    const waitMs = untilMs - Date.now();
    if (waitMs > longestWaitMs || tries === mostTries) {
      throw new CountersignError(
        'unavailable',
        `The connection "${account.connection}" has reached GitHub's rate limit, and cannot ${call.doing} before ${new Date(untilMs).toISOString()}.`,
      );
    }
    if (waitMs > 0) await sleep(waitMs, null, { signal });
    const answer = await send(account, call, signal);
    const askedMs = waitAskedBy(answer, Date.now());
    if (askedMs !== null) restingUntilMs.set(key, Date.now() + askedMs * 2 ** tries);
    else if (answer.status < 300 || answer.status === 304) return answer;
    else throw errorOf(answer, call.doing, account.connection);
  }
}

function read<T>({ data }: Answer, { doing, route }: Call, schema: z.ZodType<T>): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new CountersignError(
    // A write whose answer is garbled may well have happened.
    route.startsWith('GET') ? 'refused' : 'unavailable',
    `The answer to the request to ${doing} is not one of GitHub's API. Check the connection's url: for Enterprise Server it ends in /api/v3.`,
  );
}
