import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { putBlob } from '../ledger/blobs';
import { type Caller, requireRight } from '../people/actor';

/** Stores an attachment, or uncommitted changes, for a Goal to name by digest. */
export async function uploadFile(
  { db, actor }: Caller,
  project: string,
  bytes: Buffer,
): Promise<Digest> {
  requireRight(actor, 'operate', project);
  if (bytes.length > limits.artifactBytes) {
    throw new CountersignError('too_large', 'A file may be 50 MB at most. Send a smaller one.');
  }
  const digest = await putBlob(db, bytes);
  await db.upload.createMany({ data: { project, digest }, skipDuplicates: true });
  return digest;
}
