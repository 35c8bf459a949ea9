import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inputRows } from './step-wording';

const shown = (input, earlier = []) =>
  inputRows(input, earlier).map(({ place, value }) => `${place} | ${value}`);

it('gives each nested value a row, and names the step that a reference waits for', () => {
  const input = {
    holes: [{ at: [1, 2], of: { $from: 'plate.shape' } }],
    tags: [],
    bore: { value: 10, unit: 'mm' },
    label: '10 mm',
    'a.b': null,
    stray: { $from: 'nobody' },
  };
  expect(shown(input, [{}, { id: 'plate' }])).toEqual([
    'holes[0].at | [1, 2]',
    'holes[0].of | the result of step 2 (its shape)',
    'tags | []',
    'bore | 10 mm',
    'label | "10 mm"',
    '"a.b" | null',
    'stray.$from | nobody',
  ]);
});

it('never shows two different inputs alike', () => {
  const leaves = [1, '1', '', ' ', 'a', 'a ', '"a "', null, 'null', [], '[]', {}, '{}', [1], '[1]'];
  const key = fc.constantFrom('a', 'a.a', 'a[0]', '"a.a"', '0', '');
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...leaves),
      fc.array(tie('value'), { maxLength: 1 }),
      fc.dictionary(key, tie('value'), { maxKeys: 1 }),
    ),
  }));
  const inputs = fc.sample(fc.dictionary(key, value, { maxKeys: 1 }), { seed: 4, numRuns: 2000 });
  const distinct = (view) => new Set(inputs.map((input) => JSON.stringify(view(input)))).size;

  expect(distinct(shown)).toBe(distinct((input) => input));
});
