import { workshopDescriptors } from '@countersign/test/harness/workshop';
import { isGranted } from '@countersign/workflows/rules/applicability';
import { expandMacros } from '@countersign/workflows/rules/expand-macros';
import { checkPlan } from '@countersign/workflows/rules/plan-check';
import { resolveReferences } from '@countersign/workflows/rules/references';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { canonicalJson } from '../ledger/digest';
import { checkInput } from './check-input';
import { parseStrictJson } from './strict-json';

const descriptors = new Map(workshopDescriptors.map((each) => [each.id, each]));
const ids = [...descriptors.keys()];

function check(steps, { granted = ['shop.*'], described = ids, refused = [], ...more } = {}) {
  const question = { tool: 'propose', draft: { steps, undoes: null }, digest: 'this' };
  const world = { suspended: [], callsLeft: null, bound: {}, revisions: {} };
  return checkPlan(
    { ...question, ...world, ...more },
    {
      descriptors,
      opened: { situation: { granted, met: [], suspended: [] }, write: ['notes'] },
      state: { described: new Set(described), refused: new Set(refused) },
      checkInput,
    },
  );
}

const step = (name, input = {}, id = undefined) => ({ capability: `shop.${name}`, input, id });
const from = ($from) => ({ $from });
const a = step('cut', { length: 10 }, 'a');
const cutAfterA = (length) => [a, step('cut', { length })];
const glue = (more) => step('glue', { boards: ['x', 'y'], ...more });

describe('the plan check', () => {
  test.each([
    ['UNKNOWN_CAPABILITY', 'steps[0].capability', [step('plane')]],
    ['UNKNOWN_CAPABILITY', 'steps[0].capability', [step('cut@2', { length: 1 })]],
    ['DISCOVERY_REQUIRED', 'steps[0].capability', [a], { described: [] }],
    ['NOT_GRANTED', 'steps[1].capability', [a, { capability: 'vault.empty', input: {} }]],
    ['NOT_GRANTED', 'steps[0].capability', [step('tidy')]],
    ['SUSPENDED', 'steps[0].capability', [a], { suspended: ['shop.cut'] }],
    ['REQUIREMENT_UNMET', 'steps[0].capability', [step('publish')]],
    ['OUT_OF_SCOPE', 'steps[0].input.path', [step('jot', { path: 'notes/../src/a' })]],
    ['OUT_OF_SCOPE', 'steps[0].input.path', [step('jot', { path: '../notes/a' })]],
    ['WRONG_TYPE', 'steps[1].input.length', cutAfterA('10')],
    ['WRONG_TYPE', 'steps[1].input.length', cutAfterA(from('a.board'))],
    ['WRONG_TYPE', 'steps[1].input.boards[1]', [a, glue({ boards: ['x', from('a.note')] })]],
    ['WRONG_TYPE', 'steps[0].input.length', [step('pair', { length: true })]],
    ['WRONG_UNIT', 'steps[1].input.length', cutAfterA('2 in')],
    ['WRONG_UNIT', 'steps[1].input.length', cutAfterA({ value: 2, unit: 'in' })],
    ['WRONG_UNIT', 'steps[1].input.length', cutAfterA(from('a.grams'))],
    ['WRONG_UNIT', 'steps[0].input.gap.unit', [glue({ gap: { value: 1, unit: 'kg' } })]],
    ['WRONG_UNIT', 'steps[0].input.gap.unit', [glue({ gap: { value: 1 } })]],
    ['WRONG_COUNT', 'steps[0].input.boards', [glue({ boards: ['x'] })]],
    ['INVALID_INPUT', 'steps[0].input.lable', [step('cut', { length: 1, lable: 'x' })]],
    ['BAD_REFERENCE', 'steps[1].input.length', cutAfterA(from('b.length'))],
    ['BAD_REFERENCE', 'steps[1].input.length', cutAfterA(from('a.width'))],
    ['BAD_REFERENCE', 'steps[1].input.length', cutAfterA({ $from: 'a.length', times: 2 })],
    ['BAD_REFERENCE', 'steps[1].id', [a, a]],
    ['CYCLE', 'steps[0].input.length', [step('cut', { length: from('a.length') }), a]],
    ['CYCLE', 'steps[0].input.length', [step('cut', { length: from('a.length') }, 'a')]],
    ['CYCLE', 'steps[0].capability', [step('loop')]],
    ['REFERENCE_NOT_ALLOWED', 'steps[1].input.note', [a, step('order', { note: from('a.note') })]],
    ['TOO_MANY_STEPS', 'steps', Array(17).fill(step('pair', { length: 1 }))],
    ['MIXED_PLAN', 'steps', [a, step('jot', { path: 'notes/a' })]],
    ['OVER_BUDGET', 'steps', [step('pair', { length: 1 })], { callsLeft: 2 }],
    ['STALE_BINDING', 'plan', [a], { bound: { shop: '1' }, revisions: { shop: '2' } }],
    ['NOT_READ_ONLY', 'capability', [a], { tool: 'read' }],
  ])('%s at %s (%#)', (code, at, steps, given = {}) => {
    const mend = expect.stringMatching(/\w.+\.$/);
    expect(check(steps, given)).toEqual([{ code, at, message: expect.any(String), mend }]);
  });

  test('a macro stands for its steps, which need a grant but no describing', () => {
    const steps = [
      step('pair@1', { length: 5 }, 'p'),
      step('pair', { length: 6, label: 'x' }),
      glue({ boards: [from('p.board'), 'oak'] }),
    ];
    expect(check(steps, { described: ['shop.pair', 'shop.glue'], callsLeft: 7 })).toEqual([]);
    expect(expandMacros(steps, descriptors).steps.slice(0, 3)).toMatchObject([
      { id: 'p/a', input: { length: 5 } },
      { id: 'p/b', input: { length: from('p/a.length'), label: 'pair' } },
      { id: 'p', input: { boards: [from('p/a.board'), from('p/b.board')] } },
    ]);
  });

  test('a refused plan is called a repeat only while it is still wrong', () => {
    const codes = check(cutAfterA('x'), { refused: ['this'] }).map(({ code }) => code);
    expect(codes).toEqual(['WRONG_TYPE', 'REPEATED_PLAN']);
    expect(check([a], { refused: ['this'] })).toEqual([]);
  });

  test('whatever passes is granted, and fits its schemas when it runs', () => {
    const name = fc.constantFrom('a', 'b', 'c');
    const field = fc.constantFrom('board', 'length', 'grams', 'note', 'boards.0', 'nothing');
    const reference = fc.tuple(name, field).map((parts) => from(parts.join('.')));
    const or = (right) =>
      fc.oneof({ arbitrary: right, weight: 4 }, reference, reference, fc.jsonValue());
    const boards = fc.array(or(fc.string()), { minLength: 2, maxLength: 3 });
    const draft = fc.oneof(
      ...['cut', 'cut', 'pair'].map((id) => or(fc.nat()).map((length) => step(id, { length }))),
      boards.map((all) => step('glue', { boards: all })),
      fc.constantFrom(...ids).map((capability) => ({ capability, input: {} })),
    );
    const plan = fc
      .array(draft, { minLength: 1, maxLength: 3 })
      .map((steps) => steps.map((each, index) => ({ ...each, id: 'abc'[index] })));
    const grant = fc.constantFrom(['*'], ['shop.*'], ['shop.pair', 'shop.cut']);
    const outputs = {
      'shop.cut': { board: 'b', length: 1, grams: -1, note: 'note' },
      'shop.glue': { board: 'b' },
      'shop.stock': { boards: ['b'], note: 'note' },
    };
    const seen = { passed: 0, refused: 0, references: 0 };

    const property = fc.property(plan, grant, (steps, granted) => {
      const verdict = check(steps, { granted });
      expect(check(JSON.parse(canonicalJson(steps)), { granted })).toEqual(verdict);
      seen[verdict.length > 0 ? 'refused' : 'passed'] += 1;
      if (verdict.length > 0) return;
      if (JSON.stringify(steps).includes('$from')) seen.references += 1;
      const given = {};
      for (const { id, capability, input } of expandMacros(steps, descriptors).steps) {
        const resolved = resolveReferences(input, given);
        expect(isGranted(capability, { granted })).toBe(true);
        expect(checkInput(descriptors.get(capability), resolved)).toEqual([]);
        // Grams are negative, and a note is "note": neither may arrive as a length or a board.
        expect([resolved.length, ...(resolved.boards ?? [])]).not.toContain('note');
        if (input.length?.$from) expect(resolved.length).toBe(1);
        given[id] = outputs[capability] ?? {};
      }
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
    expect(Math.min(seen.passed, seen.refused)).toBeGreaterThan(100);
    expect(seen.references).toBeGreaterThan(0);
  });
});

describe("another server's schema", () => {
  const codes = (schema, input, pending = []) =>
    checkInput({ id: 'x.y', input: schema }, input, pending).map(({ code }) => code);
  const holding = (value, more = {}) => ({ type: 'object', properties: { value }, ...more });

  test.each([
    'http://json-schema.org/draft-04/schema#',
    'http://json-schema.org/draft-07/schema#',
    'https://json-schema.org/draft/2019-09/schema',
    undefined,
  ])('is read in its own draft: %s', ($schema) => {
    const schema = holding({ type: 'array', items: [{ type: 'number' }] }, { $schema, id: 'x' });
    expect([codes(schema, { value: [1] }), codes(schema, { value: ['1'] })]).toEqual([
      [],
      ['WRONG_TYPE'],
    ]);
  });

  test.each([
    ['an unknown draft', { $schema: 'https://example.com/schema' }],
    ['a reference to elsewhere', holding({ $ref: 'https://example.com/value.json' })],
    ['a reference to itself', { $ref: '#' }],
    ['a huge one', { description: 'x'.repeat(300_000) }],
    ['a broken pattern', holding({ pattern: '(' })],
  ])('passes nothing if it cannot be used: %s', (_, schema) => {
    expect(codes(schema, { value: 'x' })).toEqual(['SCHEMA_UNUSABLE']);
  });

  test('neither hangs on a pattern, nor passes all by being $async', () => {
    const value = `${'a'.repeat(5000)}!`;
    expect(codes(holding({ pattern: '^(a+)+$' }), { value })).toEqual(['INVALID_INPUT']);
    expect(codes(holding({ pattern: '^(?!a)' }), { value })).toEqual(['INVALID_INPUT']);
    expect(codes(holding({ pattern: '^(?=a)(a+)+$' }), { value })).toEqual(['SCHEMA_UNUSABLE']);
    expect(codes(holding({ type: 'number' }, { $async: true }), { value })).toEqual(['WRONG_TYPE']);
  });

  test('leaves a choice open while a value in it is pending', () => {
    const schema = holding({ anyOf: [{ type: 'null' }, holding({ type: 'number' })] });
    const input = { value: { value: from('a.length') } };
    expect(codes(schema, input, [['value', 'value']])).toEqual([]);
    expect(codes(schema, input)).toContain('WRONG_TYPE');
  });
});

describe('strict JSON', () => {
  test.each([
    ['{"a": {"to": 1, "t\\u006f": 2}}', 'DUPLICATE_KEY', 'a.to'],
    ['{"a": ["\\ud800"]}', 'INVALID_JSON', 'a[0]'],
    ['{"\\udc00": 1}', 'INVALID_JSON', 'arguments'],
    ['{"__proto__": {}}', 'INVALID_JSON', 'arguments'],
    ['{"id": 9007199254740993}', 'INVALID_JSON', 'id'],
    ['{"n": 1e999}', 'INVALID_JSON', 'n'],
    ['{"a": 1,}', 'INVALID_JSON', 'arguments'],
    ['{} {}', 'INVALID_JSON', 'arguments'],
    ['{} // why', 'INVALID_JSON', 'arguments'],
    ['['.repeat(100_000), 'TOO_LARGE', 'arguments'],
  ])('refuses case %#', (text, code, at) => {
    const diagnostics = [expect.objectContaining({ code, at })];
    expect(() => parseStrictJson(text)).toThrow(expect.objectContaining({ diagnostics }));
  });

  test('reads the rest as JSON.parse does', () => {
    const text = '{"a": [{"a": -0.5}, {"a": "\\ud83c\\udf32 木"}], "b": {"a": 1e21}, "c": -12}';
    expect(parseStrictJson(text)).toEqual(JSON.parse(text));
  });
});
