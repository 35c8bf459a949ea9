import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { type Repository, repositoryAt } from '../../workspaces/repository';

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

export function shortId(commit: string): string {
  return commit.slice(0, 12);
}
