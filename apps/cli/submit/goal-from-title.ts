import { realpath } from 'node:fs/promises';
import { isAbsolute, join, relative, sep } from 'node:path';
import type { FieldPath, Problem } from '@countersign/activities/documents/problem';
import type { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { GoalFile } from '@countersign/workflows/protocol/goal';
import type { Api } from '../api/client';
import { detectProject } from '../detect/project';
import { refuseProblems } from '../files/problem';
import { onlyGoal, readDocuments, type Sourced } from '../files/read-documents';
import { isFile, resolveGoal } from '../files/resolve-paths';
import { exact } from '../render/layout';
import { applyDefinitions } from './apply-definitions';
import type { GoalFlags } from './goal-flags';
import { DEFAULTS_FILE, repositoryAround } from './repository';

export interface Defaults {
  /** The defaults file as the user would type it, whether or not it exists. */
  file: string;
  definitions: Sourced<Definition>[];
  goal: Sourced<GoalFile>;
  /** What detection could not learn. */
  advice: string[];
}

/** A slip in a file's name must not become a Goal that costs money. */
export function looksLikeFile(argument: string): boolean {
  if (argument === '-' || isFile(argument)) return true;
  if (/\s/.test(argument)) return /^[.~]*\/.*\.(ya?ml|json)$/i.test(argument);
  return /[/\\]|\.[a-z]{1,5}$|^\.+$/i.test(argument);
}

/** The Goal for `run "TITLE"`: the place that the user stands in supplies all but the title. */
export async function goalFromTitle(
  title: string,
  flags: GoalFlags,
  here: string,
): Promise<Defaults> {
  const repository = await repositoryAround(here);
  const folder = repository ?? here;
  const file = relative(process.cwd(), join(folder, DEFAULTS_FILE));
  const documents = isFile(join(folder, DEFAULTS_FILE)) ? await readDocuments([file]) : null;
  const written = documents?.goals.length ? onlyGoal(file, documents) : null;
  if (written) refuseProblems(await pathsLeadingOut(written, file));
  const git = flags.workspace ? repository : null;
  const detected = written || git === null ? null : await detectProject(git);

  const blank = GoalFile.parse({ kind: 'goal', title: DEFAULTS_FILE });
  const goal: GoalFile = { ...(written?.value ?? blank), title };
  if (detected) {
    goal.workspace = { setup: detected.setup, network: detected.hosts };
    goal.done = { prefer: [], checks: detected.checks.map((run) => ({ run })) };
  }
  if (git !== null) goal.workspace = { network: [], git, ...goal.workspace };
  if (!flags.workspace) {
    // The repository's checks and its way of adopting mean nothing in an empty folder.
    goal.done = { ...goal.done, checks: [] };
    goal.adopt = undefined;
  }
  const place: Sourced<GoalFile>['place'] = (field) =>
    written && field[0] !== 'title' ? written.place(field) : { file: 'run', field };
  return {
    file,
    definitions: documents?.definitions ?? [],
    goal: { value: goal, folder, place },
    advice: [
      ...(detected?.advice ?? []),
      ...(git && flags.check ? await subfolderAdvice(git, here) : []),
    ],
  };
}

async function subfolderAdvice(top: string, here: string): Promise<string[]> {
  const inside = relative(await realpath(top), await realpath(here));
  if (inside === '') return [];
  return [
    `You are in ${exact(inside)}, and checks run at the top of the repository. To run one here, start it with: cd ${exact(inside)} &&`,
  ];
}

/** Nobody named this file, so it may not hand an agent anything from outside its own folder. */
async function pathsLeadingOut(
  { value, folder, place }: Sourced<GoalFile>,
  file: string,
): Promise<Problem[]> {
  const { workspace, attach } = resolveGoal(value, folder);
  const named = attach.map((path, index): [FieldPath, string] => [['attach', index], path]);
  if (workspace?.git) named.push([['workspace', 'git'], workspace.git]);
  const top = join(await realpath(folder), sep);
  const message =
    `As a default, this must lie inside the file's own folder. ` +
    `Change it, or read the file and name it: countersign run ${file}`;
  const problems: Problem[] = [];
  for (const [field, path] of named) {
    const real = isAbsolute(path) ? await realpath(path).catch(() => path) : '';
    if (!join(real, sep).startsWith(top)) problems.push({ ...place(field), message });
  }
  return problems;
}

/**
 * A file that came with a repository is never applied unasked, since a definition names programs
 * and secrets. Refuses if the Goal needs it to be, and answers whether the two differ.
 */
export async function isBehindFile(api: Api, goal: GoalFile, defaults: Defaults): Promise<boolean> {
  const inFile = defaults.definitions.flatMap(({ value }) =>
    value.kind === 'agent' ? [value.name] : [],
  );
  if (inFile.length === 0) return false;
  const stored = await api.definition.list.query({ kind: 'agent', project: goal.project });
  const named = goal.arena?.agents ?? (goal.agent === undefined ? inFile : [goal.agent]);
  const needed = [...named, ...goal.fallback, ...(goal.reviewer ? [goal.reviewer] : [])];
  const unknown = needed.find(
    (name) => inFile.includes(name) && !stored.some((it) => it.name === name),
  );
  if (unknown !== undefined) {
    throw new CountersignError(
      'refused',
      `The service does not know the agent "${unknown}", which ${defaults.file} defines. ` +
        `Read that file, and if you trust it, run: countersign apply ${defaults.file}`,
    );
  }
  // Only an admin may ask this, and for anyone else there is nothing to do about it.
  const changes = await applyDefinitions(api, defaults.definitions, true).catch(() => []);
  return changes.some(({ change }) => change !== 'unchanged');
}
