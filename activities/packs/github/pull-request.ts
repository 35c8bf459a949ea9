import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import type { Step } from '@countersign/workflows/protocol/effect';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import type { PackDependencies, Subject, Writer } from '../capability';
import { describeWrite, parseInput, stepOf } from '../describe';
import { openChange } from '../git/change';
import { closePull, planClosing, readClosing } from './close-pull';
import { describeChange } from './description';
import { RepositoryName } from './locate';
import { cut, defused, splitAt } from './markdown';
import { commitFor, Opened, openPull, Planned, readOpening, type Sending } from './open-pull';
import { headOf, targetOf } from './pull-target';

const Input = z.strictObject({
  repository: RepositoryName.optional(),
  branch: Text.min(1).max(200).optional().describe('Left out: countersign/<goal id>'),
  base: Text.min(1)
    .max(200)
    .optional()
    .describe('Left out: the branch that the Goal started from, or else the default branch'),
  title: Text.trim().optional().describe("Left out or empty: the Goal's title"),
  body: Text.optional().describe("It comes before the Evidence. Left out: the agent's summary"),
  draft: z.boolean().default(false),
});

export const descriptor: Descriptor = {
  ...describeWrite({
    id: 'github.pullRequest',
    input: Input,
    output: Opened,
    preconditions: [
      "The branch is new, holds only Countersign's commits, or is that of an open pull request that the Goal started from",
    ],
    destructive: false,
    profile: {
      summary:
        'Pushes the change to a branch and opens a GitHub pull request, or updates the open one',
      category: 'github',
      tags: ['pull request', 'PR', 'review', 'branch'],
      examples: ['Open a pull request with the fix', 'Send this change for review on GitHub'],
    },
  }),
  requires: ['repository', 'artifact', 'connection:github'],
};

export function createPullRequest(dependencies: PackDependencies): Writer {
  async function sending(input: JsonObject, { goal }: Subject): Promise<Sending> {
    const planned = Planned.parse(input);
    return { ...(await headOf(dependencies, goal, planned)), planned };
  }
  return {
    kind: 'writer',
    descriptor,
    async preflight(input, goal) {
      await targetOf(dependencies, goal, parseInput(descriptor, Input, input));
    },
    async plan(input, undo, subject) {
      if (!undo) return plan(input, subject, dependencies);
      return stepOf(descriptor, {
        undo,
        input,
        ...(await planClosing(await sending(input, subject), subject)),
      });
    },
    async act({ input, undo }, subject) {
      const it = await sending(input, subject);
      if (undo) await closePull(it, subject);
      else await openPull(it, await openChange(subject, dependencies), dependencies);
    },
    async readBack({ input, undo }, subject) {
      const it = await sending(input, subject);
      return undo
        ? readClosing(it, subject)
        : readOpening(it, await openChange(subject, dependencies));
    },
  };
}

async function plan(
  input: JsonObject,
  subject: Subject,
  dependencies: PackDependencies,
): Promise<Step> {
  const given = parseInput(descriptor, Input, input);
  const change = await openChange(subject, dependencies);
  const { goal, artifact } = change;
  const { place, branch, base, tip, open } = await targetOf(dependencies, goal, given);
  const wanted = splitAt(given.title || goal.submission.title, artifact.summary).join(
    defused(artifact.summary),
  );
  const message = cut(wanted.replace(/\s+/g, ' ').trim(), 256);
  const planned: Planned = {
    repository: place.name,
    branch: branch.name,
    base,
    title: open && !given.title ? open.title : message,
    description: await describeChange(dependencies, change, given.body),
    draft: given.draft,
    updates: open?.number ?? null,
    message,
    from: tip,
    commit: await commitFor(change, { message, from: tip }),
  };
  const superseding =
    tip && tip !== change.frozen ? ", in place of Countersign's earlier work there" : '';
  const then = open
    ? `updates its pull request ${place.name}#${open.number}`
    : `opens a ${given.draft ? 'draft ' : ''}pull request into ${base} of ${place.name}`;
  const step = stepOf(descriptor, {
    undo: false,
    input: planned,
    action: `${open ? 'update' : 'open'} the pull request`,
    consequence: `Pushes the branch ${branch.name} to ${branch.repository.address}, with ${change.words}${superseding}, and ${then}.`,
    target: open?.html_url ?? `${place.url}/pulls`,
  });
  const preview = `${planned.title}\n\n${planned.description}\n\n(The names of those who approve are added here.)`;
  return { ...step, reversible: !open, preview };
}
