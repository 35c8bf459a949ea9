import { isUtf8 } from 'node:buffer';
import type { FileChange } from '@countersign/workflows/protocol/artifact';
import { limits } from '@countersign/workflows/protocol/limits';
import { complaintOf, type Git } from './git';
import type { Tree } from './objects';
import { splitRecords, textOf } from './raw-path';

const diffTree = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv'];

// Read past the cut, so that a secret which straddles it is still whole when it is scrubbed.
const marginBytes = 256 * 1024;

export async function listChanges(
  git: Git,
  before: { id: string; entries: Tree },
  after: { id: string; entries: Tree },
): Promise<FileChange[]> {
  const output = await git.bytes([...diffTree, '--numstat', '-z', before.id, after.id]);
  return splitRecords(output).map((record) => {
    const [additions, deletions, ...rest] = record.split('\t');
    const path = rest.join('\t');
    const present = before.entries.has(path) ? 'modified' : 'added';
    return {
      path: textOf(path),
      change: after.entries.has(path) ? present : 'deleted',
      binary: additions === '-',
      additions: Number(additions) || 0,
      deletions: Number(deletions) || 0,
    };
  });
}

/** The unified diff, for showing. If it is too long it ends at a whole line. */
export async function showDiff(
  git: Git,
  trees: [string, string],
  scrub: (text: string) => string,
): Promise<{ text: Buffer; cut: boolean }> {
  const result = await git.attempt([...diffTree, '--patch', ...trees], {
    maxOutputBytes: limits.shownDiffBytes + marginBytes,
  });
  if (!result.ok && !result.cut) throw new Error(`git diff-tree: ${complaintOf(result)}`);
  const text = Buffer.from(scrub(result.stdout.toString()));
  if (!result.cut && text.length <= limits.shownDiffBytes) return { text, cut: false };
  const endBytes = text.lastIndexOf('\n', limits.shownDiffBytes - 1) + 1;
  return { text: text.subarray(0, endBytes), cut: true };
}

/** The whole change as `git apply` takes it; `null` if that is too large, or cannot be kept as text. */
export async function wholePatch(
  git: Git,
  trees: [string, string],
  scrub: (text: string) => string,
): Promise<string | null> {
  const result = await git.attempt([...diffTree, '--patch', '--binary', ...trees], {
    maxOutputBytes: limits.artifactBytes,
  });
  if (!result.ok || result.cut || !isUtf8(result.stdout)) return null;
  return scrub(result.stdout.toString());
}
