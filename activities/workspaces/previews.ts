import { isUtf8 } from 'node:buffer';
import type { Transaction } from '@countersign/prisma/client';
import type { FileChange, Preview } from '@countersign/workflows/protocol/artifact';
import { limits } from '@countersign/workflows/protocol/limits';
import { formOf } from '@countersign/workflows/rules/file-form';
import { putBlob } from '../ledger/blobs';
import type { Secrets } from '../secrets/secrets';
import type { Git } from './git';
import { type Entry, modes, readContents, type Tree } from './objects';

interface Candidate {
  path: string;
  sides: (Entry | undefined)[];
}

/** Keeps both sides of the files that the console shows as what they are, since it cannot run git. */
export async function storePreviews(
  { db, secrets }: { db: Transaction; secrets: Pick<Secrets, 'foundIn'> },
  git: Git,
  files: FileChange[],
  trees: [before: Tree, after: Tree],
): Promise<Preview[]> {
  const candidates = candidatesAmong(files, trees);
  const ids = candidates.flatMap(({ sides }) => sides.flatMap((entry) => entry?.id ?? []));
  const contents = await readContents(git, ids);
  const previews: Preview[] = [];
  for (const { path, sides } of candidates) {
    const [before, after] = sides.map((entry) => entry && contents.get(entry.id));
    const isUnfit = (content: Buffer | undefined): boolean =>
      content !== undefined &&
      (secrets.foundIn(content) || (formOf(path) !== 'image' && !isUtf8(content)));
    if (isUnfit(before) || isUnfit(after)) continue;
    previews.push({
      path,
      before: before ? await putBlob(db, before) : null,
      after: after ? await putBlob(db, after) : null,
    });
  }
  return previews;
}

function candidatesAmong(files: FileChange[], trees: Tree[]): Candidate[] {
  const candidates: Candidate[] = [];
  let roomBytes = limits.previewsBytes;
  for (const { path, change, binary } of files) {
    if (candidates.length === limits.previews) break;
    const form = formOf(path);
    // The diff holds all of a text that is added or deleted.
    if (form !== 'image' && (form === null || binary || change !== 'modified')) continue;
    const sides = trees.map((tree) => tree.get(Buffer.from(path).toString('latin1')));
    const entries = sides.filter((entry) => entry !== undefined);
    const mostBytes = form === 'image' ? limits.previewImageBytes : limits.previewTextBytes;
    const bytes = entries.reduce((sum, { sizeBytes }) => sum + sizeBytes, 0);
    const fit = entries.every((entry) => isFile(entry) && entry.sizeBytes <= mostBytes);
    if (!fit || bytes > roomBytes) continue;
    roomBytes -= bytes;
    candidates.push({ path, sides });
  }
  return candidates;
}

function isFile({ mode }: Entry): boolean {
  return mode === modes.file || mode === modes.executable;
}
