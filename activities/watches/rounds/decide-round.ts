import type { Database, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import {
  RoundDecisions,
  type RoundEvidence,
  StoredCollected,
} from '@countersign/workflows/protocol/round-ledgers';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import { entryOf } from '@countersign/workflows/rules/watch/state';
import { windowOf } from '@countersign/workflows/rules/watch/windows';
import { getObject, getObjects, putObject } from '../../ledger/blobs';
import { append } from '../../ledger/chain';
import { countOf, getChunks } from './chunks';
import { nothingFrom } from './collect-round';
import { type Hearing, judgeEvidence } from './judge-evidence';
import { copyObjects, storeObjects } from './objects';
import { hasReached, type Round, saveRound, whyNotResumed, withRound } from './round-state';

export interface Bench {
  db: Database;
  /** `judgeEvidence` in a process of its own. */
  judgeApart(hearing: Hearing): Promise<Digest>;
}

/** Judging never pauses, so more than this would hold up the worker's heartbeats. */
const MOST_JUDGED_HERE = 20_000;

/** Judges what was collected, and writes the first two ledgers and the Watch's new state as one. */
export async function decideRound(
  { db, judgeApart }: Bench,
  { roundId, failure }: { roundId: string; failure: string | null },
): Promise<{ acts: number }> {
  for (;;) {
    const { round, tended } = await enterDecide(db, roundId);
    if (hasReached(round, 'act')) return { acts: countOf((await decisionsOf(db, round)).acts) };
    const evidence = await evidenceOf(db, round, failure ?? whyNotResumed(round));
    const hearing = { round: roundId, evidence: await putObject(db, evidence) };
    const size = countOf([...evidence.objects, ...evidence.collected.flatMap(({ rows }) => rows)]);
    const decisions = await (size > MOST_JUDGED_HERE
      ? judgeApart(hearing)
      : judgeEvidence(db, hearing));
    await withRound(db, roundId, async (tx, now) => {
      // If someone has acknowledged or closed an object meanwhile, it is all judged again.
      if (now.stage !== 'decide' || (await timesTended(tx, now)) !== tended) return;
      await commit(tx, now, evidence, await getObject(tx, decisions, RoundDecisions));
      await saveRound(tx, now, 'act', { evidence: hearing.evidence, decisions });
    });
  }
}

export function decisionsOf(db: Transaction, { id, state }: Round): Promise<RoundDecisions> {
  if (!state.decisions)
    throw new CountersignError('conflict', `The Round ${id} has not decided yet.`);
  return getObject(db, state.decisions, RoundDecisions);
}

function enterDecide(db: Database, id: string): Promise<{ round: Round; tended: number }> {
  return withRound(db, id, async (tx, round) => {
    if (round.stage === 'collect')
      await tx.round.update({ where: { id }, data: { stage: 'decide' } });
    return { round, tended: await timesTended(tx, round) };
  });
}

async function timesTended(tx: Transaction, { chain }: Round): Promise<number> {
  if (!chain) return 0;
  const last = await tx.ledgerEntry.findFirst({ where: { chain }, orderBy: { sequence: 'desc' } });
  return last?.sequence ?? 0;
}

async function evidenceOf(
  db: Database,
  round: Round,
  failure: string | null,
): Promise<RoundEvidence> {
  const { id, watchId, watch, at, state, memory } = round;
  const digests = failure ? [] : Object.values(state.collected);
  const stored = await getObjects(db, digests, (digest) => digest, StoredCollected);
  const text = failure
    ? `What it gave was set aside, and is collected again in the next Round. ${failure}`
    : 'What was pushed could not be read, and is kept for the next Round.';
  // With no entry at all, a source of pushed rows would pass for one that was given none.
  const unread = watch.sources
    .filter(({ name, push }) => failure || (push && !entryOf(state.collected, name)))
    .map((source) => ({
      ...nothingFrom(source, windowOf(memory, source, at)),
      shortcoming: { code: 'unreadable' as const, text },
    }));
  const collected = [...stored.map(([, each]) => each), ...unread];
  const objects = watchId ? await copyObjects(db, watchId) : [];
  return {
    version: 1,
    round: id,
    definition: state.definition,
    at,
    state: memory,
    objects,
    collected,
  };
}

async function commit(
  tx: Transaction,
  round: Round,
  evidence: RoundEvidence,
  decided: RoundDecisions,
): Promise<void> {
  const { id, chain } = round;
  if (!chain) return;
  const entry = (type: string, content: object): Promise<Digest> =>
    append(tx, { chain, key: `${type}/${id}`, type, actor: 'system', content });
  await entry('round.evidence', evidence);
  await entry('round.decisions', decided);
  for (const chunk of decided.objects)
    await storeObjects(tx, chain, await getChunks(tx, [chunk], ObjectState));
  await tx.watch.update({ where: { id: chain }, data: { state: decided.state } });
  const judged = evidence.collected
    .filter(
      ({ source, shortcoming }) =>
        !shortcoming && decided.findings.sources.some(({ name, held }) => name === source && !held),
    )
    .map(({ source }) => source);
  await tx.watchPush.updateMany({
    where: {
      watchId: chain,
      judged: false,
      source: { in: judged },
      id: { lte: round.state.lastPush },
    },
    data: { judged: true },
  });
}
