import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { wakeWorkers } from '../outbox/wake-workers';
import { addressAt, findEntrances } from './find-hook';
import { HookAnswer, type HookEnvelope, KEEP_UNSEEN_MS, type Taken } from './hook-request';
import { hookPath } from './links';
import { readClaims } from './signatures';

// GitHub waits ten seconds for an answer.
const longestWaitMs = 8000;
const longestPollMs = 250;

/** What may wait unverified. One address has only a part of it, so that it cannot shut out the rest. */
export const ROOM = {
  one: { requests: 200, bytes: 16 * 2 ** 20 },
  all: { requests: 2000, bytes: 128 * 2 ** 20 },
};

/**
 * The console's half of a webhook. It has no secrets, so it leaves the request for a worker, and
 * answers only once the worker has committed what the request starts.
 */
export async function receiveHook(
  db: Database,
  path: string[],
  request: Request,
  waitMs = longestWaitMs,
): Promise<Taken> {
  if (Number(request.headers.get('content-length')) > limits.webhookBytes) throw tooLarge();
  const address = addressAt(path);
  const schemes = (await findEntrances(db, address)).map(({ verify }) => verify);
  const claims = readClaims(request.headers, schemes, Date.now());
  const id = await leave(db, { version: 1, address, claims }, await readBody(request));
  const answer = await awaitAnswer(db, id, waitMs);
  if ('taken' in answer) return answer.taken;
  throw new CountersignError(answer.refused.code, answer.refused.message);
}

async function readBody({ body }: Request): Promise<Buffer<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  // It is not cancelled when it is too large: that would close the connection before the answer.
  const reader = body?.getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    bytes += read.value.length;
    if (bytes > limits.webhookBytes) break;
    chunks.push(read.value);
  }
  reader?.releaseLock();
  if (bytes > limits.webhookBytes) throw tooLarge();
  return Buffer.concat(chunks);
}

function tooLarge(): CountersignError {
  const message = 'The webhook is over the limit of 1 MB. Send less at a time, or a link to it.';
  return new CountersignError('too_large', message);
}

function leave(db: Database, envelope: HookEnvelope, body: Buffer<ArrayBuffer>): Promise<bigint> {
  const hook = hookPath(envelope.address);
  return db.$transaction(async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('countersign.hooks'))`;
    const waiting = await tx.$queryRaw<Waiting[]>`
      SELECT hook, count(*)::int AS requests, sum(octet_length(body))::int AS bytes
      FROM "HookRequest" WHERE answer IS NULL GROUP BY hook`;
    const here = waiting.filter((each) => each.hook === hook);
    if (!fits(here, body, ROOM.one) || !fits(waiting, body, ROOM.all)) {
      const message = 'Too many webhooks are waiting to be verified. Send this one again later.';
      throw new CountersignError('too_many', message);
    }
    const data = { hook, envelope, body };
    const { id } = await tx.hookRequest.create({ data, select: { id: true } });
    await wakeWorkers(tx);
    return id;
  });
}

interface Waiting {
  hook: string;
  requests: number;
  bytes: number;
}

function fits(waiting: Waiting[], body: Buffer, room: Omit<Waiting, 'hook'>): boolean {
  const total = (of: 'requests' | 'bytes'): number =>
    waiting.reduce((sum, each) => sum + each[of], 0);
  return total('requests') < room.requests && total('bytes') + body.length <= room.bytes;
}

async function awaitAnswer(db: Database, id: bigint, waitMs: number): Promise<HookAnswer> {
  const untilMs = Date.now() + waitMs;
  for (let pollMs = 15; Date.now() < untilMs; pollMs = Math.min(pollMs * 1.3, longestPollMs)) {
    await sleep(pollMs);
    const row = await db.hookRequest.findUnique({ where: { id }, select: { answer: true } });
    if (!row?.answer) continue;
    await db.hookRequest.deleteMany({ where: { id } });
    return HookAnswer.parse(row.answer);
  }
  // The request stays, since GitHub does not send a failed delivery again by itself.
  throw new CountersignError(
    'unavailable',
    `No worker has verified the webhook yet. It is still taken if one does within ${KEEP_UNSEEN_MS / 60_000} minutes. Send it again to be sure: it counts once.`,
  );
}
