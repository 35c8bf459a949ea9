import { CountersignError } from '@countersign/workflows/protocol/errors';
import { GitId } from '@countersign/workflows/protocol/primitives';
import { enterRepository, findCommit, listRefs, listRemote, type Repository } from './repository';
import { together } from './together';

export interface ResolvedRef {
  commit: string;
  /** The branch or tag, for people. */
  ref: string | null;
}

/** What a branch, tag or commit id stands for now. Left out, it is the repository's HEAD. */
export async function resolveRef(repository: Repository, ref = 'HEAD'): Promise<ResolvedRef> {
  const { address, path } = repository;
  const found = await (path ? resolveLocal(repository, path, ref) : resolveRemote(repository, ref));
  if (found) return found;
  throw new CountersignError(
    'refused',
    ref === 'HEAD'
      ? `The repository ${address} has no commits on its current branch. Make a first commit, or name a branch in workspace.ref.`
      : `The repository ${address} has no branch, tag or commit "${ref}". Correct workspace.ref${path ? '' : '; a commit needs its full id'}.`,
    { field: ref === 'HEAD' ? 'workspace.git' : 'workspace.ref' },
  );
}

async function resolveLocal(
  repository: Repository,
  path: string,
  ref: string,
): Promise<ResolvedRef | null> {
  const { git } = await enterRepository(repository.transport, path);
  const [commit, branch] = await together([
    findCommit(git, ref),
    git.attempt(['symbolic-ref', '--quiet', '--short', 'HEAD']),
  ]);
  if (!commit) return null;
  if (ref !== 'HEAD') return { commit, ref: ref === commit ? null : ref };
  return { commit, ref: branch.ok ? branch.stdout.toString().trim() : null };
}

async function resolveRemote(repository: Repository, ref: string): Promise<ResolvedRef | null> {
  const refs = await listRefs(
    repository,
    ref === 'HEAD' ? [ref, 'refs/heads/*'] : [ref, `${ref}^{}`],
  );
  if (GitId.safeParse(ref).success) return { commit: ref, ref: null };
  // Git's own order, with an annotated tag peeled to its commit.
  const commit = [ref, `refs/tags/${ref}`, `refs/heads/${ref}`]
    .flatMap((name) => [refs.get(`${name}^{}`), refs.get(name)])
    .find((id) => id !== undefined);
  if (!commit) return null;
  if (ref !== 'HEAD') return { commit, ref };
  const [branch, another] = [...refs].filter(([name, id]) => name !== 'HEAD' && id === commit);
  if (another) return { commit, ref: await defaultBranchOf(repository) };
  return { commit, ref: branch?.[0].replace('refs/heads/', '') ?? null };
}

/** The branch that the repository's HEAD names; `null` if it names none. */
export async function defaultBranchOf(repository: Repository): Promise<string | null> {
  const listing = await listRemote(repository, ['--symref'], ['HEAD']);
  return /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] ?? null;
}
