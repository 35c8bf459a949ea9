import { usersGit } from '@countersign/activities/workspaces/git';
import { enterRepository, findCommit } from '@countersign/activities/workspaces/repository';
import { CountersignError } from '@countersign/workflows/protocol/errors';

export const DEFAULTS_FILE = 'countersign.yaml';

// Looking must not write: `git status` would otherwise refresh the user's index.
const git = (): ReturnType<typeof usersGit> =>
  usersGit(process.env).with({ GIT_OPTIONAL_LOCKS: '0' });

/** The top of the repository that `folder` lies in, if any. */
export async function repositoryAround(folder: string): Promise<string | null> {
  const found = await git().in(folder).attempt(['rev-parse', '--show-toplevel']);
  if (found.ok) return found.stdout.toString().replace(/\n$/, '');
  if (!found.stderr.includes('dubious ownership')) return null;
  // To go on with an empty folder would be to do the wrong thing quietly.
  throw new CountersignError('refused', `git will not read this repository:\n${found.stderr}`);
}

/** Refuses a path that no Goal could start from. */
export async function checkRepository(path: string, ref: string | undefined): Promise<void> {
  const repository = await enterRepository(git().with(trusting), path);
  if (ref !== undefined || (await findCommit(repository.git, 'HEAD'))) return;
  throw new CountersignError('refused', `${path} has no commits yet. Make a first commit.`);
}

// The service reads a repository whoever owns it, and `rev-parse` runs nothing of the repository's.
const trusting = {
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'safe.directory',
  GIT_CONFIG_VALUE_0: '*',
};

/** What differs from HEAD, apart from the file that `init` left. */
export async function uncommittedPaths(path: string): Promise<string[]> {
  const status = await git().in(path).attempt(['status', '--porcelain', '-z', '--no-renames']);
  if (!status.ok) return [];
  return status.stdout
    .toString()
    .split('\0')
    .filter((record) => record !== '' && record !== `?? ${DEFAULTS_FILE}`)
    .map((record) => record.slice(3));
}
