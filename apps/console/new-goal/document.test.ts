import { readGoalDraft } from '@countersign/activities/goals/read-goal-draft';
import { Submission } from '@countersign/workflows/protocol/goal';
import { expect, test } from 'vitest';
import { documentIn, lineOf, tidied, withValue } from './document';
import { draftOf, yamlOf } from './draft';

test('blank inputs are left out, and numbers are read where they belong', () => {
  expect(
    tidied({
      title: '2024',
      brief: ' ',
      agent: null,
      arena: { agents: [] },
      workspace: { git: '', network: [' a.example ', ''] },
      done: { checks: [{ run: '' }] },
      budget: { usd: '$0.50', time: '' },
      repairs: 'two',
    }),
  ).toEqual({
    title: '2024',
    arena: {},
    workspace: { network: ['a.example'] },
    budget: { usd: 0.5 },
    repairs: 'two',
  });
});

test('an earlier Goal comes through the form and the YAML view unchanged', () => {
  const earlier = Submission.parse({
    kind: 'goal',
    project: 'shop',
    title: 'no: 重命名',
    brief: '  Indented\n\n# and long\n',
    arena: {},
    repairs: 0,
    done: { checks: [{ name: 'tests', run: 'true', expect: '^ok$' }] },
    budget: { usd: 0, perAgent: { turns: 2 } },
    adopt: [{ capability: 'email.send', with: { subject: '', cc: [] } }],
    attach: [{ name: 'a.txt', digest: `sha256:${'0'.repeat(64)}` }],
    team: [{ role: 'tester', agent: 'a' }],
  });
  const draft = draftOf(earlier);
  const document = withValue(documentIn(yamlOf(draft)), 'budget.time', '2h');
  const { goal } = readGoalDraft(yamlOf({ ...draft, document }));
  expect({ ...goal, ...draft.carried }).toEqual({
    ...earlier,
    budget: { ...earlier.budget, time: '2h' },
  });
});

test.each(['title: [', '- a', 'a: 1\n---\nb: 2', 'a: *nowhere'])(
  'the form does not take %j',
  (yaml) => {
    expect(documentIn(yaml)).toBeNull();
  },
);

test("a finding is shown at its field's line, or the nearest", () => {
  const yaml = 'kind: goal\ndone:\n  checks:\n    - run: a\n    - run: b\nbudget: { time: 1h }';
  expect(['done.checks[1].run', 'budget.usd', 'agent'].map((field) => lineOf(yaml, field))).toEqual(
    [5, 6, null],
  );
});
