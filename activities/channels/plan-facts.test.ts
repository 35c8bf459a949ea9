import { expect, it } from 'vitest';
import { planFacts } from './plan-facts';

const step = {
  capability: 'tracker.close',
  action: 'close the ticket',
  consequence: 'Closes T-1.',
  target: 'tracker',
  input: { id: 'T-1', notify: false },
  reversible: false,
  destructive: true,
};
const commit = (...steps) =>
  planFacts({ kind: 'action', commit: { agent: 'scribe', turn: 2 }, plan: { steps } });

it("tells who asks, and each step's target, risks and inputs", () => {
  expect(commit(step)).toEqual({
    whole: true,
    facts: [
      ['Agent', 'scribe, in turn 2'],
      [
        'Step 1',
        'Cannot be undone. Destructive: it may overwrite or delete. tracker.close on tracker',
      ],
      ['Step 1 inputs', 'id = "T-1"; notify = false'],
    ],
  });
});

it('leaves to the page whatever a notice cannot show whole, so that it gets no buttons', () => {
  const mail = { ...step, preview: 'To: ana@example.com' };
  const partial = [
    commit({ ...step, input: { note: 'x'.repeat(400) } }),
    commit({ ...step, input: { path: 'two  spaces' } }),
    commit(...Array(6).fill(step)),
    planFacts({ kind: 'adopt', plan: { steps: [mail] } }),
    planFacts({ kind: 'unknown', step }),
  ];
  expect(partial.filter(({ whole }) => whole)).toEqual([]);
});
