import { expect, it } from 'vitest';
import { looseEndsOf } from './loose-ends';

it('points out approvers who are nobody, and timers that can never fire', () => {
  const approvers = ['group:owners', 'group:onwers', 'user:Ada@example.com', 'role:admin'];
  const rule = {
    name: 'r',
    approvers,
    remind: '2d',
    escalate: { after: '1h', to: [] },
    expire: '1d',
  };

  expect(looseEndsOf({ rules: [rule] }, new Set(['group:owners', 'ada@example.com']))).toEqual([
    'The rule "r" names group:onwers, which is nobody yet.',
    'The rule "r" expires before it would remind.',
  ]);
});
