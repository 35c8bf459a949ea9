import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { FieldPath, Problem } from '@countersign/activities/documents/problem';
import { readUncommitted } from '@countersign/activities/workspaces/uncommitted';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { refuseProblems } from '../files/problem';
import { readBytes } from '../files/read-bytes';
import type { Sourced } from '../files/read-documents';
import { isGitUrl, resolveGoal } from '../files/resolve-paths';
import { checkRepository, uncommittedPaths } from './repository';

/** A Goal with all that it needs from this machine in hand. Nothing has been sent yet. */
export interface PreparedGoal {
  goal: GoalFile;
  attachments: { name: string; bytes: Buffer }[];
  dirty: { commit: string; patch: Buffer; paths: string[] } | null;
  /** What the user should know about the base. */
  notes: string[];
}

// The gate names them. Past this many it says no more than that there are others.
const mostDirtyPaths = 1000;

export async function prepareGoal(
  source: Sourced<GoalFile>,
  withDirty: boolean,
): Promise<PreparedGoal> {
  const goal = resolveGoal(source.value, source.folder);
  const repository = localPath(goal.workspace?.git);
  const problems: Problem[] = [];
  const complain = (field: FieldPath, error: unknown, prefix = ''): void => {
    if (!(error instanceof CountersignError)) throw error;
    const code = error.code === 'refused' || error.code === 'too_large' ? { code: error.code } : {};
    problems.push({ ...source.place(field), message: prefix + error.message, ...code });
  };

  if (repository !== null) {
    await checkRepository(repository, goal.workspace?.ref).catch((error) =>
      complain(['workspace', 'git'], error),
    );
  }
  const attachments: PreparedGoal['attachments'] = [];
  for (const [index, path] of goal.attach.entries()) {
    try {
      const name = distinctName(path, attachments);
      attachments.push({ name, bytes: await readBytes(path, limits.artifactBytes) });
    } catch (error) {
      complain(['attach', index], error, `${path}: `);
    }
  }
  refuseProblems(problems);
  return {
    goal,
    attachments,
    ...(withDirty ? await takeDirty(repository) : await leaveDirty(repository)),
  };
}

function localPath(git: string | undefined): string | null {
  if (git?.startsWith('file:///')) return fileURLToPath(git);
  return git === undefined || isGitUrl(git) ? null : git;
}

function distinctName(path: string, taken: { name: string }[]): string {
  const name = basename(path);
  if (!taken.some((attachment) => attachment.name === name)) return name;
  throw new CountersignError('invalid', `Another attachment is also called "${name}". Rename one`);
}

type Dirtiness = Pick<PreparedGoal, 'dirty' | 'notes'>;

async function takeDirty(repository: string | null): Promise<Dirtiness> {
  if (repository === null) {
    throw new CountersignError(
      'invalid',
      '--dirty sends the uncommitted changes of a repository on this machine, and this Goal has none. ' +
        'Leave --dirty out, or set workspace.git to a path.',
    );
  }
  const { commit, patch, paths } = await readUncommitted(repository);
  if (patch === null) return { dirty: null, notes: [] };
  return {
    dirty: { commit, patch, paths: paths.slice(0, mostDirtyPaths) },
    notes: [`The base includes your uncommitted changes (${some(paths)}).`],
  };
}

async function leaveDirty(repository: string | null): Promise<Dirtiness> {
  const paths = repository === null ? [] : await uncommittedPaths(repository);
  if (paths.length === 0) return { dirty: null, notes: [] };
  const notice = `Your uncommitted changes (${some(paths)}) are not part of the base. Commit them, or add --dirty.`;
  return { dirty: null, notes: [notice] };
}

function some(paths: string[]): string {
  const named = paths.slice(0, 3).map((path) => visibleLine(path, 80));
  const rest = paths.length - named.length;
  return named.join(', ') + (rest > 0 ? ` and ${plural(rest, 'other')}` : '');
}
