import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { HookAnswer, HookEnvelope, KEEP_UNSEEN_MS } from './hook-request';
import { type HookTools, takeHook } from './take-hook';

// The console removes an answer as it reads it. This is for one that had stopped waiting.
const keepAnswerMs = 60_000;

/** A worker's chore: answers what `receiveHook` left, oldest first. */
export async function answerHooks(tools: HookTools, signal: AbortSignal): Promise<void> {
  const { db } = tools;
  while (!signal.aborted && (await db.hookRequest.findFirst({ select: { id: true } }))) {
    await forgetOld(db);
    if (!(await db.$transaction((tx) => answerOne(tools, tx)))) return;
  }
}

async function forgetOld(db: Transaction): Promise<void> {
  const ago = (ms: number): Date => new Date(Date.now() - ms);
  await db.$executeRaw`
    DELETE FROM "HookRequest" WHERE id IN (
      SELECT id FROM "HookRequest"
      WHERE "receivedAt" < ${ago(KEEP_UNSEEN_MS)}
        OR (answer IS NOT NULL AND "receivedAt" < ${ago(keepAnswerMs)})
      FOR UPDATE SKIP LOCKED)`;
}

/** The row's lock is the claim, so a worker that dies gives the request back at once. */
async function answerOne(tools: HookTools, tx: Transaction): Promise<boolean> {
  const [row] = await tx.$queryRaw<{ id: bigint; envelope: unknown; body: Uint8Array }[]>`
    SELECT id, envelope, body FROM "HookRequest" WHERE answer IS NULL
    ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED`;
  if (!row) return false;
  const answer = await answerTo(tools, row.envelope, Buffer.from(row.body));
  await tx.hookRequest.updateMany({
    where: { id: row.id },
    data: { answer, body: Buffer.alloc(0) },
  });
  return true;
}

async function answerTo(tools: HookTools, envelope: unknown, body: Buffer): Promise<HookAnswer> {
  try {
    const taken = await takeHook(tools, HookEnvelope.parse(envelope), body);
    return {
      version: 1,
      taken: { ...taken, reason: taken.reason && tools.secrets.scrub(taken.reason) },
    };
  } catch (err) {
    if (err instanceof CountersignError) {
      const code = err.code === 'refused' ? 'invalid' : err.code;
      const refused = { code, message: tools.secrets.scrub(err.message) };
      const answer = HookAnswer.safeParse({ version: 1, refused }).data;
      if (answer) return answer;
    }
    tools.log.error({ err }, 'could not take a webhook');
    const message =
      "The webhook could not be taken. The worker's log says why. Send it again later.";
    return { version: 1, refused: { code: 'unavailable', message } };
  }
}
