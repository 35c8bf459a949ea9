import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RoundTrigger } from '@countersign/workflows/protocol/round';
import type { RoundState } from '@countersign/workflows/protocol/round-ledgers';
import type { Watch } from '@countersign/workflows/protocol/watch';
import type { WatchAddress } from '@countersign/workflows/protocol/watch-views';
import { putObject } from '../../ledger/blobs';
import { enqueueRound } from '../../outbox/outbox';
import { newId } from '../../service/ids';
import { findWatch } from '../find-watch';
import { lockWatchNamed } from './lock-watch';

const MOST_UNCLOSED = 20;

export interface Ask extends WatchAddress {
  trigger: RoundTrigger;
  /** The same key asks once. */
  key: string;
  dryRun?: boolean;
  draft?: Watch;
}

/** Answers the Round's id. One that still waits will see all that a slot or a push wants seen. */
export async function askRound(tx: Transaction, ask: Ask): Promise<string> {
  const { project, name, trigger, key, dryRun = false } = ask;
  const watch = ask.draft ?? (await findWatch(tx, ask));
  const row = dryRun
    ? await tx.watch.findUnique({ where: { project_name: { project, name } } })
    : await lockWatchNamed(tx, project, name);
  const own = { watchId: row?.id ?? null, project, name, dryRun };
  const earlier = await tx.round.findFirst({ where: { ...own, key } });
  if (earlier) return earlier.id;
  const unclosed = await tx.round.findMany({
    where: { ...own, stage: { in: UNCLOSED } },
    orderBy: { askedAt: 'asc' },
  });
  const waiting = unclosed.find(({ stage }) => stage === 'queued');
  if (waiting && trigger !== 'person') return waiting.id;
  if (unclosed.length >= MOST_UNCLOSED) {
    const message = `${MOST_UNCLOSED} Rounds of "${name}" are waiting already. Ask again when one has closed.`;
    throw new CountersignError('too_many', message);
  }
  const id = newId('round');
  const definition = await putObject(tx, watch);
  const state: RoundState = {
    version: 1,
    definition,
    watermarks: {},
    lastPush: 0,
    collected: {},
    fingerprint: null,
  };
  await tx.round.create({ data: { id, ...own, key, trigger, state } });
  if (dryRun || unclosed.length === 0) await enqueueRound(tx, id);
  return id;
}

export const UNCLOSED = ['queued', 'collect', 'decide', 'act', 'read_back'];
