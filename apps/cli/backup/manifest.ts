import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { parseJson } from '@countersign/activities/ledger/verify-receipt';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';

export const MANIFEST = 'backup.json';
export const DUMP = 'database.sql.gz';

/** The data folder's files that a backup holds. The key's presence marks a folder as in use. */
export const homeFiles = ['host-id', 'owner-token', 'signing-key.pem'] as const;
export const temporalFiles = ['temporal.db', 'temporal.db-wal'] as const;

const Manifest = z.object({
  version: z.literal(1),
  /** The release that wrote it. */
  countersign: z.string(),
  takenAt: z.iso.datetime(),
  installation: z.string(),
  openGoals: z.int(),
  /** The SHA-256 of each file. */
  files: z.partialRecord(z.enum([DUMP, ...homeFiles, ...temporalFiles]), z.string()),
});
export type Manifest = z.infer<typeof Manifest>;

export async function checksumOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Refuses a backup that is not whole. */
export async function checkBackup(folder: string): Promise<Manifest> {
  const refuse = (problem: string): CountersignError =>
    new CountersignError('invalid', `${problem} Nothing was restored.`);
  const text = await readFile(join(folder, MANIFEST), 'utf8').catch(() => null);
  if (text === null) {
    throw refuse(`${folder} has no ${MANIFEST}. Name a folder that \`countersign backup\` made.`);
  }
  const manifest = Manifest.safeParse(parseJson(text)).data;
  if (!manifest?.files[DUMP] || !manifest.files['signing-key.pem']) {
    throw refuse(`${join(folder, MANIFEST)} is damaged, or a newer Countersign wrote it.`);
  }
  for (const [name, checksum] of Object.entries(manifest.files)) {
    const path = join(folder, name);
    if (existsSync(path) && (await checksumOf(path)) === checksum) continue;
    throw refuse(`${path} is missing or was changed. Use another copy of the backup.`);
  }
  return manifest;
}
