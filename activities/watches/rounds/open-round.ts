import type { Database, Transaction } from '@countersign/prisma/client';
import { whyOffDuty } from '@countersign/workflows/rules/watch/calendar';
import { pauseOfPipeline } from '../../pause/paused';
import { UNCLOSED } from './ask-round';
import { loadRound, type Round, type RoundRow, saveRound, withRound } from './round-state';
import { settleActs } from './settle-acts';

/** Gives the Round its number, its time and the definition in force, and answers what to collect. */
export async function openRound(
  db: Database,
  roundId: string,
): Promise<{ sources: string[] } | null> {
  // One that waited is removed with its Watch, and its workflow may be started again after that.
  if ((await db.round.count({ where: { id: roundId } })) === 0) return null;
  return withRound(db, roundId, async (tx, asked) => {
    if (asked.stage === 'closed') return null;
    if (asked.stage === 'queued' && !(await begin(tx, asked))) return null;
    const { watch, at } = await loadRound(tx, roundId);
    return { sources: whyOffDuty(watch, at) ? [] : watch.sources.map(({ name }) => name) };
  });
}

/** The one that is open, or else the one that has waited longest. */
export function firstInLine(db: Transaction, watchId: string): Promise<RoundRow | null> {
  return db.round.findFirst({
    where: { watchId, dryRun: false, stage: { in: UNCLOSED } },
    orderBy: [{ number: { sort: 'asc', nulls: 'last' } }, { askedAt: 'asc' }, { id: 'asc' }],
  });
}

async function begin(tx: Transaction, round: Round): Promise<boolean> {
  const { id, chain, watchId, project, name } = round;
  const address = { kind: 'watch', project, name } as const;
  const inForce =
    chain && (await tx.definition.findUnique({ where: { project_kind_name: address } }));
  if (chain && !inForce) {
    await tx.round.delete({ where: { id } });
    return false;
  }
  if (chain && ((await firstInLine(tx, chain))?.id !== id || (await pauseOfPipeline(tx, address))))
    return false;

  const last = chain
    ? await tx.round.aggregate({ where: { watchId }, _max: { number: true } })
    : null;
  const pushes = watchId
    ? await tx.watchPush.aggregate({ where: { watchId, judged: false }, _max: { id: true } })
    : null;
  const openedAt = new Date();
  await tx.round.update({
    where: { id },
    data: { openedAt, number: last && (last._max.number ?? 0) + 1 },
  });
  const opened = { ...round, at: openedAt.toISOString() };
  const { watermarks } = await settleActs(tx, opened);
  const definition = inForce ? inForce.digest : round.state.definition;
  await saveRound(tx, opened, 'collect', {
    definition,
    watermarks,
    lastPush: pushes?._max.id ?? 0,
  });
  return true;
}
