import { wordIssue } from '@countersign/activities/documents/explain-issue';
import { type FieldPath, fieldName } from '@countersign/activities/documents/problem';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { GoalFile } from '@countersign/workflows/protocol/goal';
import { unwrap } from '../api/client';
import { errorOf } from '../files/problem';
import type { Sourced } from '../files/read-documents';
import { resolvePath } from '../files/resolve-paths';

/** The options of `run` that set a field of the Goal. */
export interface GoalFlags {
  check?: string[];
  agent?: string;
  fallback?: string[];
  arena?: string[];
  trial?: boolean;
  wait?: string;
  arenaReason?: string;
  reviewer?: string;
  risk?: string;
  prefer?: string[];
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
  ['arena.agents', 'arena'],
  ['arena.wait', 'wait'],
  ['arena.reason', 'arenaReason'],
  ['reviewer', 'reviewer'],
  ['risk', 'risk'],
  ['done.prefer', 'prefer'],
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
  const named = flags.arena ?? [flags.agent];
  const place: Sourced<GoalFile>['place'] = (field: FieldPath) => {
    const flag = flagOfField.find(([prefix]) => fieldName(field).startsWith(prefix))?.[1];
    return flag && flags[flag] !== undefined ? { file: spelled(flag) } : source.place(field);
  };
  const merged = GoalFile.safeParse(
    {
      ...goal,
      agent: flags.arena ? undefined : (flags.agent ?? goal.agent),
      arena: arenaOf(goal, flags),
      // `--reviewer ""` is the way to say that there is none.
      reviewer: (flags.reviewer ?? goal.reviewer) || undefined,
      risk: flags.risk ?? goal.risk,
      fallback: flags.fallback ?? goal.fallback.filter((name) => !named.includes(name)),
      brief: flags.brief ?? goal.brief,
      workspace: workspaceOf(goal, flags),
      attach: flags.attach?.map((path) => resolvePath(folder, path)) ?? goal.attach,
      done: {
        prefer: flags.prefer ?? goal.done.prefer,
        checks: flags.check?.map((run) => ({ run })) ?? goal.done.checks,
      },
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

/** The service speaks of a Goal's fields. Someone who gave only a title needs their flags. */
export function withFlagHint(thrown: unknown): unknown {
  const error = unwrap(thrown);
  if (!(error instanceof CountersignError)) return thrown;
  const hints = flagOfField
    .filter(([field]) => error.message.includes(`\`${field}\``))
    .map(([field, flag]) => `\`${field}\` is ${spelled(flag)}`);
  if (hints.length === 0) return thrown;
  return new CountersignError(error.code, `${error.message}\nAs flags: ${hints.join(', ')}.`);
}

function spelled(flag: keyof GoalFlags): string {
  return `--${flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** `--arena` and `--agent` each take the place of whichever the file has. */
function arenaOf(goal: GoalFile, flags: GoalFlags): Partial<GoalFile['arena']> {
  if (flags.arena && flags.agent !== undefined) {
    throw new CountersignError(
      'invalid',
      'Give --agent for one agent or --arena for several, and not both.',
    );
  }
  const isAuto = flags.arena?.join() === 'auto';
  if (flags.arena && flags.arena.length < 2 && !isAuto) {
    throw new CountersignError(
      'invalid',
      'An arena needs two agents or more: --arena a,b. For one agent, use --agent.',
    );
  }
  const start = flags.agent === undefined ? goal.arena : undefined;
  if (flags.arena || start) {
    const {
      arena: agents = start?.agents,
      trial = start?.trial,
      wait = start?.wait,
      arenaReason: reason = start?.reason,
    } = flags;
    return { agents: isAuto ? [] : agents, trial, wait, reason };
  }
  const stray = (['trial', 'wait', 'arenaReason'] as const).find(
    (flag) => flags[flag] !== undefined,
  );
  if (!stray) return undefined;
  throw new CountersignError(
    'invalid',
    `${spelled(stray)} needs an arena, and this Goal has none. Add --arena a,b.`,
  );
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
