import { join } from 'node:path';
import { makeRepository } from '@countersign/test/harness/repository';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { GoalFile } from '@countersign/workflows/protocol/goal';
import { describe, expect, onTestFinished, test } from 'vitest';
import { names } from '../arguments';
import { type GoalFlags, withFlagHint, withFlags } from './goal-flags';
import { goalFromTitle, looksLikeFile } from './goal-from-title';
import { prepareGoal } from './prepare-goal';

const defaults = `kind: goal
title: Never used
agent: cheap
fallback: [strong]
workspace: { setup: make, network: [a.example] }
done: { checks: [{ run: make test }] }
budget: { usd: 1, time: 5m }
`;

async function prepare(flags: Partial<GoalFlags>, { dirty = false, changes = {} } = {}) {
  const repository = await makeRepository({ 'lib/a.txt': 'a', 'a.txt': 'a' });
  onTestFinished(repository.remove);
  await repository.write({ 'countersign.yaml': defaults, ...changes });
  const here = join(repository.path, 'lib');
  const all = { workspace: true, ...flags };
  const { goal } = await goalFromTitle('Mine', all, here);
  return { path: repository.path, ...(await prepareGoal(withFlags(goal, all, here), dirty)) };
}

test.each(['goal.yaml', 'goal.yam', 'goals/fix', './my goal.yml', '-'])(
  '%s is meant as a file',
  (word) => {
    expect(looksLikeFile(word)).toBe(true);
  },
);

test.each(['Tidy', 'Fix the typo in config.yaml', '/health returns 500'])(
  '%s is a title',
  (words) => {
    expect(looksLikeFile(words)).toBe(false);
  },
);

test('from a folder inside, the Goal takes the whole repository and its defaults', async () => {
  const { goal, path, notes } = await prepare({});
  expect(goal).toMatchObject({
    title: 'Mine',
    agent: 'cheap',
    workspace: { git: path, setup: 'make' },
  });
  expect(notes).toEqual([]);
});

test('flags replace the defaults, and hosts add up', async () => {
  const { goal } = await prepare({
    check: ['true'],
    network: ['b.example'],
    agent: 'strong',
    budget: 0,
    setup: '',
  });
  expect(goal).toMatchObject({
    done: { checks: [{ run: 'true' }] },
    workspace: { setup: undefined, network: ['a.example', 'b.example'] },
    agent: 'strong',
    fallback: [],
    budget: { usd: 0, time: '5m' },
  });
});

test("with no workspace, the repository's checks go too", async () => {
  const { goal } = await prepare({ workspace: false });
  expect([goal.workspace, goal.done.checks]).toEqual([undefined, []]);
});

test('a bad value names its flag', async () => {
  await expect(prepare({ time: 'soon' })).rejects.toThrow(/^--time: Give a duration/);
  await expect(prepare({ attach: ['a.txt', '../a.txt'] })).rejects.toThrow(
    /^--attach: .*also called "a.txt"/,
  );
});

test('uncommitted changes are pointed out, or with --dirty taken along', async () => {
  const changes = { 'a.txt': 'changed' };
  const left = await prepare({}, { changes });
  expect([left.dirty, left.notes]).toEqual([
    null,
    [expect.stringContaining('(a.txt) are not part of the base')],
  ]);
  const taken = await prepare({}, { changes, dirty: true });
  expect(taken.dirty?.patch.toString()).toContain('+changed');
});

test.each([
  'attach: [~/.netrc]',
  'workspace: { git: .. }',
  'workspace: { git: "git@a.example:b" }',
])('defaults that reach outside the repository are refused: %s', async (field) => {
  const changes = { 'countersign.yaml': `kind: goal\ntitle: t\n${field}\n` };
  await expect(prepare({}, { changes })).rejects.toThrow(/countersign\.yaml:3: .*must lie inside/);
});

describe("an arena's flags", () => {
  const goalWith = (written, flags) =>
    withFlags(
      {
        value: GoalFile.parse({ kind: 'goal', title: 'T', ...written }),
        folder: '.',
        place: () => ({ file: 'f' }),
      },
      { workspace: true, ...flags },
      '.',
    ).value;

  test("take the place of the file's agent, and --agent that of its arena", () => {
    const flags = { arena: names('a, b,'), trial: true, reviewer: 'r', risk: 'high' };
    expect(goalWith({ agent: 'a', fallback: ['b', 'c'] }, flags)).toMatchObject({
      ...{ agent: undefined, fallback: ['c'], reviewer: 'r', risk: 'high' },
      arena: { agents: ['a', 'b'], trial: true, wait: '20m' },
    });
    const written = { arena: { agents: ['a', 'b'], wait: '5m' }, reviewer: 'r' };
    expect(goalWith(written, { trial: true }).arena).toEqual({ ...written.arena, trial: true });
    expect(goalWith(written, { agent: 'c', reviewer: '' })).toMatchObject({
      agent: 'c',
      arena: undefined,
      reviewer: undefined,
    });
  });

  test("are named when the service's refusal speaks of their fields", () => {
    const refusal = new CountersignError('refused', 'Say why under `arena.reason`.');
    expect(withFlagHint(refusal)).toMatchObject({
      code: 'refused',
      message: expect.stringContaining('`arena.reason` is --arena-reason'),
    });
  });

  test.each([
    [{ arena: ['a'] }, 'An arena needs two agents or more'],
    [{ arena: ['a', 'b'], agent: 'a' }, 'not both'],
    [{ trial: true }, '--trial needs an arena'],
    [{ arenaReason: 'Why not' }, '--arena-reason needs an arena'],
    [{ arena: ['a', 'b'], wait: 'soon' }, '--wait'],
    [{ risk: 'huge' }, '--risk'],
  ])('%j is refused', (flags, message) => {
    expect(() => goalWith({}, flags)).toThrow(message);
  });
});
