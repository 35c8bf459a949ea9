import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { gitLoginFor } from '../../connections/git-login';
import { connectionsOf } from '../../connections/of-goal';
import { type Repository, repositoryAt } from '../../workspaces/repository';
import type { PackDependencies } from '../capability';

/** The Goal's repository, and the commit that was frozen. */
export function repositoryOf(
  capability: string,
  { base }: Goal,
  env: NodeJS.ProcessEnv,
): Repository & { commit: string } {
  if (base.repository && base.commit) {
    return { ...repositoryAt(base.repository, env), commit: base.commit };
  }
  throw new CountersignError(
    'refused',
    `${capability} needs a repository, and this Goal has none. ` +
      'Name one in workspace.git, or adopt with files.export.',
  );
}

/** The Goal's repository, or another, with the login of a connection that the Goal names for it. */
export async function reachRepository(
  capability: string,
  goal: Goal,
  { db, secrets, env }: Pick<PackDependencies, 'db' | 'secrets' | 'env'>,
  address = repositoryOf(capability, goal, env).address,
): Promise<Repository> {
  const login = await gitLoginFor(secrets, await connectionsOf(db, goal), address);
  return repositoryAt(address, env, login);
}

export function shortId(commit: string): string {
  return commit.slice(0, 12);
}
