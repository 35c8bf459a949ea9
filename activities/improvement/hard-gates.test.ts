import { watchWith } from '@countersign/test/harness/judging';
import { Policy } from '@countersign/workflows/protocol/policy';
import { expect, test } from 'vitest';
import { factsOfChange } from '../policy/facts';
import { judgeBy } from '../policy/judge';

const project = 'default';
const before = watchWith({ always: [{ when: 'record.data.red', level: 'urgent' }] });
const nudged = { levels: { notice: 0.55, urgent: 0.9 } };

function effectOf(more: object, rule: object, suggested: boolean) {
  const changes = [
    {
      kind: 'watch',
      project,
      name: 'risks',
      change: 'updated',
      before,
      after: { ...before, ...more },
    },
  ];
  const facts = factsOfChange({
    project,
    by: { email: 'a@example.com', groups: [] },
    changes,
    suggested,
  });
  const policy = Policy.parse({
    kind: 'policy',
    name: 'p',
    rules: [{ name: 'r', gates: ['change'], ...rule }],
  });
  return judgeBy([{ policy, version: 1 }], { project, facts, selfApproval: false }).effect;
}

const allowAll = { effect: 'allow' };
const askUnlessTuning = { effect: 'ask', when: '!change.onlyParameters' };

test.each([
  ['a threshold', nudged],
  ['a weight', { score: { risk: { ...before.score.risk, weight: 2 } } }],
])('a rule may let %s through', (_, more) => {
  expect([effectOf(more, allowAll, true), effectOf(more, askUnlessTuning, false)]).toEqual([
    'allow',
    'allow',
  ]);
});

test.each([
  ['sources', { sources: [{ ...before.sources[0], file: '/other.json' }] }],
  ['always', { always: [] }],
  ['attention', { attention: { quiet: '00:00-24:00' } }],
  ['act', { act: {} }],
  ['where', { where: 'false' }],
  ['calendar', { calendar: { days: ['sun'] } }],
  ['an expression', { score: { risk: { weight: 1, value: '0.0' } } }],
  ['which level is the top', { levels: { notice: 0.95, urgent: 0.9 } }],
  ['which levels there are', { levels: { ...nudged.levels, higher: 1 } }],
])('a change of %s is no parameter, even beside one, and no rule allows it', (_, more) => {
  const both = { ...nudged, ...more };
  expect([effectOf(both, allowAll, true), effectOf(both, askUnlessTuning, false)]).toEqual([
    'ask',
    'ask',
  ]);
});
