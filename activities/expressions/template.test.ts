import { expect, it } from 'vitest';
import { compilePattern } from './pattern';
import { fillTemplates } from './template';

const variables = { goal: { id: 'goal_1', title: '${{ goal.id }}' } };

it('fills strings at any depth, and never evaluates what it filled in', () => {
  const input = { a: 'x/${{ goal.id }}/${{1 + 1}}', b: [{ c: '${{ goal.title }}' }], d: 3 };

  expect(fillTemplates(input, variables)).toEqual({
    a: 'x/goal_1/2',
    b: [{ c: '${{ goal.id }}' }],
    d: 3,
  });
});

it.each(['goal.name', 'goal', '1 +', 'goal.id.matches("(?=a)")', '[1].map(x, x)[0]'])(
  'refuses %s, and lists what may be used',
  (code) => {
    expect(() => fillTemplates({ a: `\${{ ${code} }}` }, variables)).toThrow('goal.id, goal.title');
  },
);

it('matches a pattern line by line, in linear time, and refuses one that is not RE2', () => {
  expect(compilePattern('^# pass [1-9]$').test('# tests 3\n# pass 3\n')).toBe(true);
  expect(compilePattern('(a+)+b').test('a'.repeat(5000))).toBe(false);
  expect(() => compilePattern('(?=a)')).toThrow('RE2');
});
