import { wordIssue } from '@countersign/activities/documents/explain-issue';
import { type FieldPath, fieldName } from '@countersign/activities/documents/problem';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { GoalFile } from '@countersign/workflows/protocol/goal';
import { errorOf } from '../files/problem';
import type { Sourced } from '../files/read-documents';
import { resolvePath } from '../files/resolve-paths';

/** The options of `run` that set a field of the Goal. */
export interface GoalFlags {
  check?: string[];
  agent?: string;
  fallback?: string[];
  brief?: string;
  setup?: string;
  network?: string[];
  write?: string[];
  budget?: number;
  time?: string;
  attach?: string[];
  ref?: string;
  workspace: boolean;
}

const flagOfField: [string, keyof GoalFlags][] = [
  ['done.checks', 'check'],
  ['agent', 'agent'],
  ['fallback', 'fallback'],
  ['brief', 'brief'],
  ['workspace.setup', 'setup'],
  ['workspace.network', 'network'],
  ['workspace.write', 'write'],
  ['workspace.ref', 'ref'],
  ['budget.usd', 'budget'],
  ['budget.time', 'time'],
  ['attach', 'attach'],
];

/** A flag replaces its field, but hosts add up, since the setup that stays still needs its own. */
export function withFlags(
  source: Sourced<GoalFile>,
  flags: GoalFlags,
  folder: string,
): Sourced<GoalFile> {
  const goal = source.value;
  const agent = flags.agent ?? goal.agent;
  const place: Sourced<GoalFile>['place'] = (field: FieldPath) => {
    const flag = flagOfField.find(([prefix]) => fieldName(field).startsWith(prefix))?.[1];
    return flag && flags[flag] !== undefined ? { file: `--${flag}` } : source.place(field);
  };
  const merged = GoalFile.safeParse(
    {
      ...goal,
      agent,
      fallback: flags.fallback ?? goal.fallback.filter((name) => name !== flags.agent),
      brief: flags.brief ?? goal.brief,
      workspace: workspaceOf(goal, flags),
      attach: flags.attach?.map((path) => resolvePath(folder, path)) ?? goal.attach,
      done: { ...goal.done, checks: flags.check?.map((run) => ({ run })) ?? goal.done.checks },
      budget: {
        ...goal.budget,
        usd: flags.budget ?? goal.budget.usd,
        time: flags.time ?? goal.budget.time,
      },
    },
    { error: wordIssue },
  );
  if (merged.success) return { ...source, value: merged.data, place };
  throw errorOf(merged.error.issues.map(({ path, message }) => ({ ...place(path), message })));
}

function workspaceOf(goal: GoalFile, flags: GoalFlags): GoalFile['workspace'] {
  const start = flags.workspace ? goal.workspace : undefined;
  if (flags.ref !== undefined && start?.git === undefined) {
    throw new CountersignError(
      'invalid',
      '--ref needs a repository, and this Goal has none. Leave it out.',
    );
  }
  const { ref = start?.ref, setup = start?.setup, write = start?.write, network = [] } = flags;
  if (!start && setup === undefined && !write && network.length === 0) return undefined;
  return {
    ...start,
    ref,
    // `--setup ""` is the way to say that there is none.
    setup: setup || undefined,
    write,
    network: [...new Set([...(start?.network ?? []), ...network])],
  };
}
