import type { Transaction } from '@countersign/prisma/client';
import { Closing } from '@countersign/workflows/protocol/round';
import type { WatchState } from '@countersign/workflows/protocol/watch-state';
import { nextDigestAt, nextOnDuty } from '@countersign/workflows/rules/watch/attention';
import { handoffOf } from '@countersign/workflows/rules/watch/handoff';
import { suggest } from '../../improvement/suggest';
import { putObject } from '../../ledger/blobs';
import { append } from '../../ledger/chain';
import { enqueueRound } from '../../outbox/outbox';
import type { Foundations } from '../../service/dependencies';
import { askExplanation } from './ask-explanation';
import { decisionsOf } from './decide-round';
import { firstInLine } from './open-round';
import { executionsOf } from './read-back';
import { type Round, withRound } from './round-state';
import { settleActs } from './settle-acts';

/** How soon pushed rows that could not be judged are tried again. */
const PUSHES_AGAIN_MS = 5 * 60_000;
/** So that a Round which cannot send what is due does not call for another at once. */
const LEAST_REST_MS = 1000;

/** Writes the one closing record, strikes off what was confirmed, and lets the next Round begin. */
export async function closeRound(
  { db, log }: Pick<Foundations, 'db' | 'log'>,
  roundId: string,
): Promise<void> {
  const chain = await withRound(db, roundId, async (tx, round) => {
    if (round.stage === 'closed') return round.chain;
    await close(tx, round);
    await askExplanation(tx, log, round);
    return round.chain;
  });
  if (chain)
    await suggest(db, chain).catch((err) =>
      log.warn({ err, roundId }, 'could not look for suggestions'),
    );
}

async function close(tx: Transaction, round: Round): Promise<void> {
  const { id, chain, state } = round;
  const [{ findings }, executions] = [await decisionsOf(tx, round), await executionsOf(tx, round)];
  const closedAt = new Date();
  const content = Closing.parse({
    ...round,
    ...state,
    ...findings,
    round: id,
    number: round.number ?? 0,
    closedAt: closedAt.toISOString(),
    executions,
    handoff: handoffOf(findings, chain ? executions : []),
  });
  const closing = chain
    ? await append(tx, {
        chain,
        key: `round.closed/${id}`,
        type: 'round.closed',
        actor: 'system',
        content,
      })
    : await putObject(tx, content);
  await tx.round.update({ where: { id }, data: { stage: 'closed', findings, closing, closedAt } });
  if (!chain) return;

  const confirmed = executions
    .filter(({ status }) => status === 'confirmed')
    .map(({ act }) => act.key);
  const memory = await settleActs(tx, round, confirmed);
  await tx.watch.update({
    where: { id: chain },
    data: { dueAt: await dueAtOf(tx, round, memory) },
  });
  const next = await firstInLine(tx, chain);
  if (next) await enqueueRound(tx, next.id);
}

/** When what waits needs a Round, whether or not a slot or a push asks for one. */
async function dueAtOf(
  tx: Transaction,
  { watch, watchId, at, state }: Round,
  memory: WatchState,
): Promise<Date | null> {
  const source = { in: watch.sources.filter(({ push }) => push).map(({ name }) => name) };
  const left = await tx.watchPush.count({
    where: { watchId: watchId ?? '', source, judged: false, id: { lte: state.lastPush } },
  });
  const after = (ms: number): string => new Date(Date.parse(at) + ms).toISOString();
  const times = [
    nextDigestAt(watch, memory, after(LEAST_REST_MS)),
    left > 0 ? nextOnDuty(watch, after(PUSHES_AGAIN_MS)) : null,
  ];
  const due = times.flatMap((time) => (time ? Date.parse(time) : []));
  return due.length > 0 ? new Date(Math.min(...due)) : null;
}
