import type { Database } from '@countersign/prisma/client';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { RoundDecisions } from '@countersign/workflows/protocol/round-ledgers';
import { putObject } from '../../ledger/blobs';
import { judgeRound } from '../judge/judge-round';
import { putChunks } from './chunks';
import { readInputs } from './read-ledgers';

export interface Hearing {
  round: string;
  evidence: Digest;
}

/** Answers the digest of the `RoundDecisions`. It writes only blobs, so it may run anywhere, and again. */
export async function judgeEvidence(db: Database, { round, evidence }: Hearing): Promise<Digest> {
  const { decisions, acts, objects, ...rest } = judgeRound(await readInputs(db, { evidence }));
  const entry: RoundDecisions = {
    version: 1,
    round,
    ...rest,
    decisions: await putChunks(db, decisions),
    acts: await putChunks(db, acts),
    objects: await putChunks(db, objects),
  };
  return putObject(db, entry);
}
