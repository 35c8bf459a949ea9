import { expect, it } from 'vitest';
import { Submission } from '../protocol/goal';
import { limits } from '../protocol/limits';
import { capsuleFor } from './capsule';

const occasion = {
  turn: 2,
  duty: { kind: 'write' },
  grant: { write: null, hosts: [], capabilities: [] },
  artifact: null,
  budgetLeft: { usd: 1, timeMs: 1 },
  attachments: [],
  setupFailure: null,
};
const goalWith = (fields) => ({
  id: 'goal_1',
  submission: Submission.parse({ kind: 'goal', title: 'T', ...fields }),
});
const ended = (number, summary) => ({
  type: 'turn.ended',
  content: {
    number,
    agent: 'a',
    duty: { kind: 'write' },
    status: 'completed',
    answer: { kind: 'done', summary },
    problem: null,
  },
});

it('cuts the oldest progress to fit and says so, but never cuts a constraint', () => {
  const constraints = ['约'.repeat(limits.capsuleBytes)];
  const story = Array.from({ length: 100 }, (_, index) => ended(index + 1, '长'.repeat(1000)));
  const attachments = [{ name: 'a', path: '/a', text: 'text' }];
  const { goal, ...rest } = capsuleFor(goalWith({ constraints }), story, {
    ...occasion,
    attachments,
  });

  expect(goal.constraints).toEqual(constraints);
  expect(Buffer.byteLength(JSON.stringify({ ...rest, cut: [] }))).toBeLessThanOrEqual(
    limits.capsuleBytes,
  );
  expect(rest.progress.at(-1).turn).toBe(100);
  expect(rest.cut).toEqual([
    expect.stringContaining('attachments'),
    `${100 - rest.progress.length} earlier turns`,
  ]);
});

it('cuts nothing from a small one', () => {
  expect(capsuleFor(goalWith({}), [ended(1, 'Done')], occasion)).toMatchObject({
    progress: [{ turn: 1, summary: 'Done' }],
    cut: [],
  });
});
