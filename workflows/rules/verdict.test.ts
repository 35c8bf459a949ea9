import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Facts, Rule } from '../protocol/policy';
import { RuleGate, Verdict } from '../protocol/verdict';
import { rulesIn, verdictOf } from './verdict';

const seeded = { seed: 20_263, numRuns: 500 };

const factsAt = (gate, variables = {}) => Facts.parse({ version: 1, gate, variables });
const tried = (effect, more = {}, outcome: unknown = true) => ({
  rule: { name: effect, gates: RuleGate.options, effect, ...more },
  policy: 'house',
  ruleVersion: 3,
  outcome,
});

const someRules = fc
  .array(
    fc.record({
      effect: fc.constantFrom('allow', 'allow', 'ask', 'deny'),
      unverified: fc.boolean(),
      outcome: fc.constantFrom(true, true, true, false, false, false, { error: 'it broke' }),
    }),
    { maxLength: 4 },
  )
  .map((rules) =>
    rules.map(({ effect, unverified, outcome }, index) =>
      tried(effect, { name: `rule ${index}`, unverified }, outcome),
    ),
  );
const list = fc.constantFrom([], ['a']);
const adoptions = fc
  .record({ names: list, editedTests: list, rewritten: list })
  .map((checks) => factsAt('adopt', { checks }));
const someFacts = fc.oneof(
  adoptions,
  fc.constantFrom(...RuleGate.options).map((gate) => factsAt(gate)),
);

test('deny beats ask, and ask beats allow, in any order, and each rule that decided is named', () => {
  fc.assert(
    fc.property(someRules, someFacts, (rules, facts) => {
      const verdict = Verdict.parse(verdictOf(rules, facts, false));
      const denying = rules.filter(
        (it) => it.outcome.error || (it.outcome && it.rule.effect === 'deny'),
      );
      const asking = rules.filter((it) => it.outcome === true && it.rule.effect === 'ask');
      const [effect, deciding] = denying.length > 0 ? ['deny', denying] : ['ask', asking];

      expect(verdictOf(rules.toReversed(), facts, false).effect).toBe(verdict.effect);
      if (deciding.length === 0) return void expect(verdict.effect).not.toBe('deny');
      expect(verdict.effect).toBe(effect);
      expect(rulesIn(verdict)).toMatchObject(
        deciding.map(({ rule }) => ({ policy: 'house', rule: rule.name, ruleVersion: 3 })),
      );
    }),
    seeded,
  );
});

test('an allow adopts what no check vouches for only if it says `unverified`', () => {
  fc.assert(
    fc.property(adoptions, fc.boolean(), (facts, unverified) => {
      const { names, editedTests, rewritten } = facts.variables.checks;
      const vouched = names.length > 0 && editedTests.length + rewritten.length === 0;

      const verdict = verdictOf([tried('allow', { unverified })], facts, false);

      expect(verdict.effect).toBe(vouched || unverified ? 'allow' : 'ask');
      if (verdict.effect === 'ask') expect(verdict.note).toContain('does not count here');
    }),
    seeded,
  );
});

test('no allow answers a question, or adopts a change of no paths', () => {
  const allow = [tried('allow', { unverified: true })];

  expect(verdictOf(allow, factsAt('question'), false).effect).toBe('ask');
  expect(verdictOf(allow, factsAt('adopt', { change: { paths: [] } }), false).effect).toBe('ask');
});

test.each(RuleGate.options)('with no matching rule at %s', (gate) => {
  const builtIn = { policy: null, rule: 'default', quorum: 1, selfApproval: true };

  expect(verdictOf([tried('deny', {}, false)], factsAt(gate), true)).toMatchObject(
    gate === 'submit' || gate === 'change'
      ? { effect: 'allow', rules: [] }
      : { effect: 'ask', asks: [builtIn] },
  );
});

test('an ask spells its approvers one way, and keeps the requester out whatever the settings say', () => {
  const rule = tried('ask', {
    approvers: ['Ann@Example.com', 'user:ann@example.com', 'group:legal', 'role:admin'],
    escalate: { after: '1d', to: ['bo@example.com'] },
    remind: '4h',
  });

  expect(verdictOf([rule], factsAt('adopt'), true).asks).toMatchObject([
    {
      approvers: ['user:ann@example.com', 'group:legal', 'role:admin'],
      selfApproval: false,
      remindMs: 14_400_000,
      escalate: { afterMs: 86_400_000, to: ['user:bo@example.com'] },
    },
  ]);
});

test.each([
  [{ review: { reviewer: 'judge', verdict: 'fail' } }, 'the reviewer failed the change'],
  [{ review: { reviewer: 'judge' } }, 'the reviewer gave no review'],
  [{ goal: { risk: 'high' } }, 'needs a review that passed'],
])('no allow adopts with %j', (variables, why) => {
  const allow = [tried('allow', { unverified: true })];
  const passed = { ...variables, review: { reviewer: 'judge', verdict: 'pass' } };

  expect(verdictOf(allow, factsAt('adopt', variables), false).note).toContain(why);
  expect(verdictOf(allow, factsAt('adopt', passed), false).effect).toBe('allow');
});

const selecting = (options, ...criteria) =>
  verdictOf(
    criteria.map((choose) => tried('allow', { name: choose ?? 'any', choose })),
    factsAt('select', { arena: { options } }),
    false,
  );
const three = [
  { id: 'A', trial: 'passed', challenges: 2, lines: 5, usd: 3 },
  { id: 'B', trial: 'passed', challenges: 1, lines: 9, usd: 2 },
  { id: 'C', trial: 'passed', examined: false, lines: 7, usd: 1 },
];

test.each([
  [undefined, 'B is chosen: it is the least challenged (1 Challenge).'],
  ['smallest', 'A is chosen: its trial is the smallest (5 lines).'],
  ['cheapest', "C is chosen: it is the cheapest by its agents' own estimate ($1)."],
])('an allow with choose: %s says what it chose and why', (choose, reason) => {
  expect(selecting(three, choose).chosen).toEqual({ choice: reason[0], reason });
});

test('a person selects where two allows choose differently', () => {
  expect(selecting(three, 'smallest', 'cheapest').note).toContain('choose differently');
  expect(selecting(three, undefined, 'least-challenged').rules).toHaveLength(2);
});

test('an allow selects only a trial that passed, and one that edits no test if there is one', () => {
  const amount = fc.nat(3);
  const trial = fc.constantFrom('passed', 'failed', 'unverified');
  const option = fc.record({
    trial,
    editedTests: list,
    challenges: amount,
    lines: amount,
    usd: amount,
  });
  const criterion = fc.constantFrom(undefined, 'smallest', 'cheapest');
  fc.assert(
    fc.property(fc.array(option, { minLength: 1, maxLength: 4 }), criterion, (some, choose) => {
      const options = some.map((each, index) => ({ ...each, id: `${index}` }));
      const passed = options.filter((each) => each.trial === 'passed');
      const clean = passed.filter((each) => each.editedTests.length === 0);

      const verdict = selecting(options, choose);

      if (passed.length === 0) return void expect(verdict.note).toContain('no trial passed');
      expect(clean.length > 0 ? clean : passed).toContain(options[verdict.chosen.choice]);
    }),
    seeded,
  );
});

test.each([
  [{ effect: 'allow', blind: true }, 'only with `effect: ask`'],
  [{ effect: 'ask', choose: 'smallest' }, 'only with `effect: allow`'],
  [{ effect: 'ask', blind: true, gates: ['adopt'] }, 'only for the select gate'],
])('a rule with %j is refused', (fields, why) => {
  const { error } = Rule.safeParse({ name: 'r', gates: ['select'], ...fields });

  expect(error.issues.map(({ message }) => message)).toEqual([expect.stringContaining(why)]);
});
