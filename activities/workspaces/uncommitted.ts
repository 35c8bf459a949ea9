import { cp, mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { statOrNull, withTemporaryFolder } from './folders';
import { complaintOf, type Git, usersGit } from './git';
import { borrowing } from './objects';
import { joinRecords, onDisk, type RawPath, splitRecords, textOf } from './raw-path';
import { enterRepository, findCommit } from './repository';

export interface Uncommitted {
  commit: string;
  /** `null` when nothing is uncommitted. */
  patch: Buffer | null;
  paths: string[];
}

/** What `git add --all` would commit on top of HEAD, read through a copy of the index. */
export async function readUncommitted(
  repoPath: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Uncommitted> {
  const path = resolve(repoPath);
  const { git, hasWorkingTree } = await enterRepository(usersGit(env), path);
  const commit = await findCommit(git, 'HEAD');
  if (!commit) {
    throw new CountersignError('refused', `${path} has no commits yet. Make a first commit.`);
  }
  if (!hasWorkingTree) return { commit, patch: null, paths: [] };
  return withTemporaryFolder(tmpdir(), async (temporary) => {
    const copy = await withOwnIndex(git, temporary);
    await stageEverything(copy, path);
    const diff = ['diff-index', '--cached', '--no-renames', '--ignore-submodules=all'];
    const paths = splitRecords(await copy.bytes([...diff, '--name-only', '-z', commit]));
    if (paths.length === 0) return { commit, patch: null, paths };
    const patch = await copy.attempt([...diff, '--binary', '--full-index', commit], {
      maxOutputBytes: limits.artifactBytes,
    });
    if (patch.cut) throw tooLarge(path);
    if (!patch.ok) throw new Error(`git diff-index failed: ${complaintOf(patch)}`);
    return { commit, patch: patch.stdout, paths: paths.map(textOf) };
  });
}

async function withOwnIndex(git: Git, temporary: string): Promise<Git> {
  const locate = (name: string): Promise<string> =>
    git.text(['rev-parse', '--path-format=absolute', '--git-path', name]);
  const own = {
    GIT_INDEX_FILE: join(temporary, 'index'),
    GIT_OBJECT_DIRECTORY: join(temporary, 'objects'),
  };
  const index = await locate('index');
  // Git compares the index's time with its files' times to notice a change in the same instant.
  if (await statOrNull(index)) await cp(index, own.GIT_INDEX_FILE, { preserveTimestamps: true });
  await mkdir(own.GIT_OBJECT_DIRECTORY);
  return git.with({ ...own, ...borrowing(await locate('objects')) });
}

async function stageEverything(git: Git, folder: string): Promise<void> {
  const list = async (...options: string[]): Promise<RawPath[]> =>
    splitRecords(await git.bytes(['ls-files', '-z', ...options]));
  // A nested repository is listed as a folder, and is no file of this one.
  const untracked = (await list('--others', '--exclude-standard')).filter(
    (path) => !path.endsWith('/'),
  );
  let totalBytes = 0;
  for (const path of [...untracked, ...(await list('--modified'))]) {
    totalBytes += (await statOrNull(onDisk(folder, path)))?.size ?? 0;
    if (totalBytes > limits.artifactBytes) throw tooLarge(folder);
  }
  const settings = ['-c', 'core.splitIndex=false', '-c', 'core.safecrlf=false'];
  await git.bytes([...settings, 'add', '--update']);
  await git.bytes([...settings, 'update-index', '--add', '--replace', '-z', '--stdin'], {
    input: joinRecords(untracked),
  });
}

function tooLarge(folder: string): CountersignError {
  return new CountersignError(
    'too_large',
    `The uncommitted changes in ${folder} are over the limit of ` +
      `${limits.artifactBytes / 1024 / 1024} MB. Commit the large files, or add them to .gitignore.`,
  );
}
