import type { Transaction } from '@countersign/prisma/client';
import { Collected, Rejection } from '@countersign/workflows/protocol/record';
import { Closing, WatchDecision } from '@countersign/workflows/protocol/round';
import {
  RoundDecisions,
  RoundEvidence,
  type StoredCollected,
} from '@countersign/workflows/protocol/round-ledgers';
import { Watch } from '@countersign/workflows/protocol/watch';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import { getObject } from '../../ledger/blobs';
import type { RoundInputs } from '../judge/judge-round';
import { countOf, getChunks } from './chunks';

export function readClosing(
  db: Transaction,
  { closing }: { closing: string | null },
): Promise<Closing> {
  return getObject(db, closing ?? 'of a Round that is still open', Closing);
}

/** Judging these again gives the Round's decisions again. */
export async function readInputs(
  db: Transaction,
  { evidence }: Pick<Closing, 'evidence'>,
): Promise<RoundInputs> {
  const {
    definition,
    at,
    state,
    objects,
    collected: stored,
  } = await getObject(db, evidence, RoundEvidence);
  const collected: Collected[] = [];
  for (const each of stored) collected.push(await readCollected(db, each));
  const watch = await getObject(db, definition, Watch);
  return { watch, at, state, collected, objects: await getChunks(db, objects, ObjectState) };
}

export async function readCollected(db: Transaction, stored: StoredCollected): Promise<Collected> {
  const rows = await getChunks(db, stored.rows, Collected.shape.rows.element);
  return { ...stored, rows, unreadable: await getChunks(db, stored.unreadable, Rejection) };
}

export async function readDecisions(
  db: Transaction,
  closing: Closing,
  page: { offset: number; limit: number },
): Promise<{ decisions: WatchDecision[]; total: number }> {
  const { decisions } = await getObject(db, closing.decisions, RoundDecisions);
  return {
    decisions: await getChunks(db, decisions, WatchDecision, page),
    total: countOf(decisions),
  };
}

export async function readRejections(db: Transaction, closing: Closing): Promise<Rejection[]> {
  return (await getObject(db, closing.decisions, RoundDecisions)).rejections;
}
