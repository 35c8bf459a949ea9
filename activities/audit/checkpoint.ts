import type { KeyObject } from 'node:crypto';
import type { Database, Transaction } from '@countersign/prisma/client';
import {
  CHECKPOINT_CHAIN,
  CHECKPOINT_EVENT,
  CHECKPOINT_PREDICATE_TYPE,
  type Checkpoint,
  CheckpointStatement,
} from '@countersign/workflows/protocol/audit';
import { STATEMENT_TYPE } from '@countersign/workflows/protocol/receipt';
import { z } from 'zod';
import { append } from '../ledger/chain';
import { canonicalJson, digestOf } from '../ledger/digest';
import type { Signer } from '../ledger/signing-key';
import { openEnvelope, parseJson } from '../ledger/verify-receipt';

export const CHECKPOINT_EVERY_MS = 5000;
const mostHeads = 2000;

type Head = Checkpoint['heads'][number];

export async function lockCheckpoints(tx: Transaction): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('countersign.checkpoints'))`;
}

/**
 * Signs the head of each chain that has grown, if any has. The heads are as their writers left
 * word of them, not as the ledger has them now, so a row that was removed meanwhile is still signed.
 */
export async function signCheckpoint(db: Database, signer: Signer): Promise<void> {
  await db.$transaction(async (tx) => {
    await lockCheckpoints(tx);
    const heads = await tx.$queryRaw<Head[]>`
      WITH taken AS (
        DELETE FROM "UnsignedLink"
        WHERE chain IN (SELECT DISTINCT chain FROM "UnsignedLink" LIMIT ${mostHeads})
        RETURNING chain, sequence, digest
      )
      SELECT DISTINCT ON (chain) * FROM taken ORDER BY chain, sequence DESC`;
    if (heads.length === 0) return;
    const chain = CHECKPOINT_CHAIN;
    const last = await tx.ledgerEntry.findFirst({
      where: { chain },
      orderBy: { sequence: 'desc' },
    });
    const statement: CheckpointStatement = {
      _type: STATEMENT_TYPE,
      subject: [{ name: 'heads', digest: { sha256: digestOf(heads).replace('sha256:', '') } }],
      predicateType: CHECKPOINT_PREDICATE_TYPE,
      predicate: {
        version: 1,
        installation: (await tx.installation.findFirstOrThrow()).id,
        number: (last?.sequence ?? 0) + 1,
        previous: last?.digest ?? null,
        at: new Date().toISOString(),
        heads,
      },
    };
    const envelope = (await signer.inForce(tx)).seal(Buffer.from(canonicalJson(statement)));
    const content = { version: 1, envelope };
    const key = crypto.randomUUID();
    await append(tx, { chain, key, type: CHECKPOINT_EVENT, actor: 'system', content });
    // A checkpoint carries its own signature. Signing for it in turn would never end.
    await tx.unsignedLink.deleteMany({ where: { chain } });
  });
}

const Content = z.object({ envelope: z.unknown() });

/** The checkpoint in a row's content, if the key signed it. */
export function openCheckpoint(data: unknown, key: KeyObject): Checkpoint | { problem: string } {
  const opened = openEnvelope(Content.safeParse(data).data?.envelope, [key], 'checkpoint');
  if ('problem' in opened) return opened;
  const statement = CheckpointStatement.safeParse(parseJson(opened.payload.toString())).data;
  return statement?.predicate ?? { problem: 'What was signed is not a checkpoint.' };
}
