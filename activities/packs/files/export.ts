import { rmdir } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { Count, Text } from '@countersign/workflows/protocol/primitives';
import { plural } from '@countersign/workflows/rules/wording';
import { z } from 'zod';
import type { Home } from '../../service/home';
import { statOrNull } from '../../workspaces/folders';
import { foldersAbove } from '../../workspaces/raw-path';
import type { PackDependencies, ReadBack, Subject, Writer } from '../capability';
import { describeWrite, parseInput, stepOf } from '../describe';
import { carryOut } from './carry-out';
import { readChanges, reversed } from './changes';
import { progressOf } from './progress';
import { type Finding, listPaths, pathsIn, survey, type Target } from './survey';

const Input = z.strictObject({
  to: Text.refine(isAbsolute, 'Give an absolute path')
    .optional()
    .describe('A folder. Left out: exports/<goal id> in the data folder'),
});

const Planned = Input.extend({
  /** Files that were there already, byte for byte. They are not ours to remove. */
  present: z.array(z.string()).default([]),
});

const described = describeWrite({
  id: 'files.export',
  input: Input,
  output: z.object({ folder: z.string(), files: Count }),
  preconditions: ['No file in the folder would be overwritten with other content'],
  destructive: false,
  profile: {
    summary: 'Writes the added and modified files to a folder',
    category: 'files',
    tags: ['export', 'save', 'folder'],
    examples: ['Save the report to my documents', 'Give me the files'],
  },
});

export const descriptor: Descriptor = { ...described, requires: ['artifact'] };

export function createFilesExport(dependencies: PackDependencies): Writer {
  const { home } = dependencies;

  async function look(input: JsonObject, undo: boolean, subject: Subject): Promise<Sight> {
    const { to, present } = parseInput(descriptor, Planned, input);
    const root = await folderFor(to, subject.goal, home);
    const written = (await readChanges(subject, dependencies))
      .filter((change) => change.to && !(undo && present.includes(change.path)))
      .map((change) => ({ ...change, from: null }));
    const changes = undo ? reversed(written) : written;
    const target: Target = { root, changes, lineEndings: 'exact' };
    return { target, findings: await survey(target) };
  }

  return {
    kind: 'writer',
    descriptor,
    async preflight(input, goal) {
      await folderFor(parseInput(descriptor, Input, input).to, goal, home);
    },
    async plan(input, undo, subject) {
      const sight = await look(input, undo, subject);
      return undo ? planRemoval(sight, input) : planExport(sight);
    },
    async act(step, subject) {
      const sight = await look(step.input, step.undo, subject);
      const { root } = sight.target;
      if (!step.undo) checkRoom(sight);
      await carryOut(sight.target, sight.findings);
      if (step.undo && dirname(root) === home.exports) await rmdir(root).catch(() => undefined);
    },
    readBack: async (step, subject) =>
      readBack(await look(step.input, step.undo, subject), step.undo),
  };
}

interface Sight {
  target: Target;
  findings: Finding[];
}

async function folderFor(to: string | undefined, goal: Goal, home: Home): Promise<string> {
  const folder = resolve(to ?? join(home.exports, goal.id));
  const refuse = (problem: string): CountersignError =>
    new CountersignError('refused', `${folder} ${problem}. Name another folder in with.to.`);
  const isIn = (parent: string): boolean => `${folder}/`.startsWith(`${parent}/`);
  if (isIn(home.root) && !isIn(home.exports)) throw refuse("is in Countersign's data folder");
  if (/\/\.git(?:\/|$)/i.test(folder)) throw refuse("is in a repository's .git");
  const stats = await statOrNull(folder);
  if (stats?.isSymbolicLink()) throw refuse('is a symlink');
  if (stats && !stats.isDirectory()) throw refuse('is not a folder');
  for (const above of foldersAbove(folder).slice(1)) {
    if ((await statOrNull(above))?.isFile()) throw refuse(`lies under the file ${above}`);
  }
  return folder;
}

function checkRoom({ target, findings }: Sight): void {
  const foreign = pathsIn(findings, 'foreign');
  if (foreign.length === 0) return;
  throw new CountersignError(
    'conflict',
    `In ${target.root}, other content or a symlink is in the way of ${listPaths(foreign)}. ` +
      'An export overwrites nothing: move that away, or name another folder in with.to.',
  );
}

function planExport(sight: Sight): Step {
  const { root, changes } = sight.target;
  if (changes.length === 0) {
    throw new CountersignError(
      'refused',
      'The change only deletes files, so there is nothing to export. Adopt it with git.branch.',
    );
  }
  checkRoom(sight);
  const present = pathsIn(sight.findings, 'done');
  return stepOf(descriptor, {
    undo: false,
    input: present.length > 0 ? { to: root, present } : { to: root },
    action: 'export the files',
    consequence: `Writes ${plural(changes.length, 'file')} to ${root}, overwriting nothing.`,
    target: root,
  });
}

function planRemoval({ target, findings }: Sight, input: JsonObject): Step {
  const edited = pathsIn(findings, 'foreign');
  if (edited.length === findings.length) {
    throw new CountersignError(
      'conflict',
      `Every file exported to ${target.root} was there before or has changed since. Remove them yourself if they can go.`,
    );
  }
  const count = plural(findings.length - edited.length, 'exported file');
  return stepOf(descriptor, {
    undo: true,
    input,
    action: 'remove the exported files',
    consequence: `Removes ${count} from ${target.root}${keeping(edited)}.`,
    target: target.root,
  });
}

function keeping(edited: string[]): string {
  return edited.length > 0 ? `, but not what was changed since: ${listPaths(edited)}` : '';
}

function readBack({ target, findings }: Sight, undo: boolean): ReadBack {
  const ours = undo ? findings.filter(({ state }) => state !== 'foreign') : findings;
  if (ours.length === 0) return { state: 'absent' };
  const count = plural(ours.length, 'file');
  const detail = undo
    ? `Removed ${count} from ${target.root}${keeping(pathsIn(findings, 'foreign'))}.`
    : `${target.root} holds the ${count}, byte for byte.`;
  return progressOf(ours, { detail, output: { folder: target.root, files: ours.length } });
}
