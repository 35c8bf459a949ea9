import { createHash } from 'node:crypto';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { lock } from 'proper-lockfile';
import { statOrNull, withTemporaryFolder } from './folders';
import { type Git, type GitResult, isolatedGit } from './git';
import { initGitDirectory } from './git-directory';
import { deleteRefs } from './mirror-refs';
import type { ObjectFormat } from './objects';
import { findCommit, type Repository, transferError } from './repository';

/** A bare repository of our own, which holds the bases of one repository's Goals, with no history. */
export interface Mirror {
  folder: string;
  git: Git;
  /** Runs `change` while no other worker changes the mirror. */
  locked<T>(change: () => Promise<T>): Promise<T>;
}

// A git that was killed leaves these, which would fail every later change.
const deadLocks = ['shallow.lock', 'packed-refs.lock'];
const staleLockMs = 15_000;
const lockRetries = { retries: 4000, minTimeout: 20, maxTimeout: 250, factor: 1.5 };
const recentHistory = 200;
const wholeHistory = 2 ** 31 - 1;

export function mirrorFolder(
  mirrors: string,
  address: string | null,
  format: ObjectFormat,
): string {
  const name = createHash('sha256').update(`${format} ${address}`).digest('hex').slice(0, 24);
  return join(mirrors, `${name}.git`);
}

export async function openMirror(
  mirrors: string,
  address: string | null,
  format: ObjectFormat,
  env: NodeJS.ProcessEnv,
): Promise<Mirror> {
  const folder = mirrorFolder(mirrors, address, format);
  const git = isolatedGit(env);

  async function locked<T>(change: () => Promise<T>): Promise<T> {
    const unlock = await lock(folder, {
      realpath: false,
      stale: staleLockMs,
      retries: lockRetries,
      // The default ends the process. Git's own locks still keep the mirror whole.
      onCompromised: () => undefined,
    });
    try {
      for (const name of deadLocks) await rm(join(folder, name), { force: true });
      return await change();
    } finally {
      await unlock().catch(() => undefined);
    }
  }

  if (!(await exists(folder))) {
    await mkdir(mirrors, { recursive: true, mode: 0o700 });
    await locked(async () => {
      if (await exists(folder)) return;
      await rm(folder, { recursive: true, force: true });
      await withTemporaryFolder(mirrors, async (temporary) => {
        await initGitDirectory(git, join(temporary, 'git'), format);
        await rename(join(temporary, 'git'), folder);
      });
    });
  }
  return { folder, git: git.with({ GIT_DIR: folder }), locked };
}

export async function exists(folder: string): Promise<boolean> {
  return (await statOrNull(join(folder, 'HEAD'))) !== null;
}

/** Brings a commit and its tree into the mirror. Call it with the mirror locked. */
export async function fetchCommit(
  mirror: Mirror,
  repository: Repository,
  commit: string,
): Promise<void> {
  const whole = ['rev-list', '--objects', '--quiet', '--max-count=2', `${commit}^{commit}`];
  if ((await mirror.git.attempt(whole)).ok) return;
  let result = await fetch(mirror, repository, 1, [commit]);
  if (!result.ok && /not our ref|unadvertised object/.test(result.stderr)) {
    // Some servers hand out only what a ref names, so look through the branches and tags.
    const refspecs = ['+refs/heads/*:refs/search/heads/*', '+refs/tags/*:refs/search/tags/*'];
    await deleteRefs(mirror, 'refs/search/');
    result = await fetch(mirror, repository, wholeHistory, refspecs);
    await deleteRefs(mirror, 'refs/search/');
  }
  if (!result.ok) throw transferError(repository, result);
  if (await findCommit(mirror.git, commit)) return;
  throw new CountersignError(
    'refused',
    `The repository ${repository.address} does not have the commit ${commit}. ` +
      'Put the commit there, or submit the Goal again on one that it has.',
  );
}

/** Also brings the commit's ancestors. Call it with the mirror locked. */
export function fetchHistory(
  mirror: Mirror,
  repository: Repository,
  commit: string,
): Promise<GitResult> {
  return fetch(mirror, repository, wholeHistory, [commit]);
}

/** Also brings its latest ancestors. Call it with the mirror locked. */
export async function fetchRecent(
  mirror: Mirror,
  repository: Repository,
  commit: string,
): Promise<void> {
  const result = await fetch(mirror, repository, recentHistory, [commit]);
  if (!result.ok) throw transferError(repository, result);
}

function fetch(
  mirror: Mirror,
  repository: Repository,
  depth: number,
  refspecs: string[],
): Promise<GitResult> {
  const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
  const options = [...quietly, '--keep', `--depth=${depth}`, ...repository.fetchOptions];
  return repository.transport.attempt(
    ['fetch', ...options, '--', repository.path ?? repository.address, ...refspecs],
    { env: { GIT_DIR: mirror.folder } },
  );
}
