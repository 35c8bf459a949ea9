import { type KeyObject, verify } from 'node:crypto';
import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Pack, PackVersion, SignedPack } from '@countersign/workflows/protocol/pack';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { STATEMENT_TYPE } from '@countersign/workflows/protocol/receipt';
import { getObject, getObjects } from '../../ledger/blobs';
import { canonicalJson } from '../../ledger/digest';
import { type Signer, signedBytes } from '../../ledger/signing-key';
import { keepRecent } from '../recent';

export interface AppliedPack {
  pack: Pack;
  at: Date;
}

export type StoredVersion = PackVersion & { signed: SignedPack };

const versions = keepRecent<StoredVersion>(64);

export async function appliedPacks(db: Transaction, project: string): Promise<AppliedPack[]> {
  const where = { project, kind: 'pack' };
  const rows = await db.definition.findMany({ where, orderBy: { name: 'asc' } });
  const packs = await getObjects(db, rows, (row) => row.digest, Pack);
  return packs.map(([row, pack]) => ({ pack, at: row.updatedAt }));
}

/** For showing. Whatever starts its server must call `requireSignature` first. */
export function readVersion(db: Transaction, digest: Digest): Promise<StoredVersion> {
  return versions(digest, async () => {
    const signed = await getObject(db, digest, SignedPack);
    return { ...(await getObject(db, signed.content, PackVersion)), signed };
  });
}

export function signPack(signer: Signer, content: Digest): SignedPack {
  const [signature] = signer.seal(statementAbout(content)).signatures;
  return { version: 1, content, keyId: signer.keyId, signature: signature?.sig ?? '' };
}

/** The keys come from the data folder, since whoever can write to the database could add one there. */
export function requireSignature(keys: KeyObject[], { pack, signed }: StoredVersion): void {
  const bytes = signedBytes(statementAbout(signed.content));
  const signature = Buffer.from(signed.signature, 'base64');
  if (keys.some((key) => verify(null, bytes, key, signature))) return;
  throw new CountersignError(
    'refused',
    `The pack "${pack.name}" does not bear this installation's signature, so it was not used. Ask an admin to apply it again, then submit the Goal again.`,
  );
}

/** Its own predicate type keeps this signature from passing for a Receipt's. */
function statementAbout(content: Digest): Buffer {
  const subject = [{ name: 'pack', digest: { sha256: content.replace('sha256:', '') } }];
  const predicateType = 'urn:countersign:pack:v1';
  return Buffer.from(canonicalJson({ _type: STATEMENT_TYPE, subject, predicateType }));
}
