import { dirname, join } from 'node:path';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { withTemporaryFolder } from './folders';
import { complaintOf } from './git';
import type { Mirror } from './mirror';
import { writeCommit } from './objects';

/** Stands in for the commit of a Goal that has no repository. */
export async function writeEmptyCommit({ git }: Mirror): Promise<string> {
  const tree = await git.text(['hash-object', '-w', '-t', 'tree', '--stdin']);
  return writeCommit(git, { tree, parent: null, message: 'An empty folder', atSeconds: 0 });
}

/** The uncommitted changes, as a commit that takes its time from its parent. */
export async function writeDirtyCommit(
  mirror: Mirror,
  parent: string,
  patch: Buffer,
): Promise<string> {
  const tree = await withTemporaryFolder(dirname(mirror.folder), async (temporary) => {
    const git = mirror.git.with({ GIT_INDEX_FILE: join(temporary, 'index') });
    await git.bytes(['read-tree', parent]);
    const applied = await git.attempt(['apply', '--cached', '--whitespace=nowarn'], {
      input: patch,
    });
    if (applied.ok) return git.text(['write-tree']);
    throw new CountersignError(
      'refused',
      `The uncommitted changes do not apply to ${parent.slice(0, 12)}: ${complaintOf(applied)}. ` +
        'Submit the Goal again, or commit the changes first.',
    );
  });
  const atSeconds = Number(await mirror.git.text(['log', '-1', '--format=%ct', parent]));
  const message = 'Uncommitted changes\n\nThey were in the working tree when a Goal was submitted.';
  return writeCommit(mirror.git, { tree, parent, message, atSeconds });
}
