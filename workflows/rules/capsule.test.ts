import { expect, it } from 'vitest';
import { ProposeAnswer } from '../protocol/answers';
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

const sizeOf = ({ goal: _, ...rest }) => Buffer.byteLength(JSON.stringify(rest));
const proposal = (id, text, diff) => ({
  ...ProposeAnswer.parse({ approach: text, risks: Array(20).fill(text.slice(0, 500)) }),
  id,
  trial: { diff, checks: [] },
  challenges: Array(30).fill({ kind: 'risk', about: '', claim: text.slice(0, 2000) }),
});

it('cuts diffs before words, keeps every Proposal, and says what it cut', () => {
  const bid = { ...occasion, duty: { kind: 'bid', round: 1 } };
  const told = (count, text) => {
    const proposals = [...'ABCDEFGHIJKL'.slice(0, count)].map((id) =>
      proposal(id, text, '+x\n'.repeat(20_000)),
    );
    return capsuleFor(goalWith({}), [], bid, { proposals, cut: ['earlier'] });
  };
  const few = told(3, 'Short.');
  expect(few.cut).toEqual(['earlier', expect.stringMatching(/first \d+ characters of 3 diffs/)]);
  expect(few.proposals[2].challenges).toHaveLength(30);

  const most = told(12, '长'.repeat(8000));
  expect(most.proposals).toHaveLength(12);
  expect(most.cut.at(-1)).toMatch(/in Proposals and Handoffs, each text past \d+/);
  expect(Math.max(sizeOf(few), sizeOf(most))).toBeLessThanOrEqual(limits.capsuleBytes);
});

it("tells the writer nothing of other Duties' turns, or of a losing trial's failures", () => {
  const lost = ended(1, 'My idea');
  Object.assign(lost.content, { duty: { kind: 'trial', round: 1 }, problem: 'It crashed.' });
  const failures = [{ name: 'tests', diagnostic: 'of the trial' }];
  const story = [lost, { type: 'tree.verified', content: { artifact: 'sha256:lost', failures } }];
  expect(capsuleFor(goalWith({}), story, occasion)).toMatchObject({ progress: [], failures: [] });
});
