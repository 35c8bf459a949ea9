import { Facts } from '@countersign/workflows/protocol/policy';
import { expect, test } from 'vitest';
import { checkCondition } from './check-condition';
import { evaluateCondition } from './condition';

const adoption = (variables) => Facts.parse({ version: 1, gate: 'adopt', variables });

test.each([
  ['change.paths.all(p, p.startsWith("docs/"))', false],
  ['change.paths.exists(p, p.matches("^docs/.*[.]md$"))', true],
  ['change.paths.filter(p, (p) . matches("^src/")).size() == 1', true],
  ['goal.title.matches("matches") && "matches".matches("^matches$")', true],
  ['goal.title.matches("^docs$")', false],
  ['spent.usd == 5 && spent.usd * 2 == 10 && 1 + spent.usd > 5.5 && spent.usd / 2 == 2.5', true],
  ['change.additions + change.deletions < 10 && spent.turns == 0', true],
  ['"legal" in goal.requester.groups && goal.risk in ["low", "medium"]', true],
  ['change.paths.all(p, ["docs/", "src/"].exists(f, p.startsWith(f)))', true],
])('%s is %s', (when, expected) => {
  const facts = adoption({
    goal: { title: 'it matches\ndocs', requester: { groups: ['legal'] } },
    change: { paths: ['docs/a.md', 'src/b.ts'], additions: 3 },
    spent: { usd: 5 },
  });

  expect(checkCondition(when, 'adopt')).toBeNull();
  expect(evaluateCondition(when, facts)).toBe(expected);
});

test.each([
  ['adopt', 'goal.rsik == "high"', '`goal` has no field "rsik". Did you mean "risk"?'],
  ['adopt', 'gaol.risk == "high"', 'There is no variable "gaol". Did you mean "goal"?'],
  ['adopt', 'goal.risk == high', 'put it in quotes'],
  ['adopt', 'goal.risk == "hihg"', 'never holds "hihg". Did you mean "high"?'],
  ['change', '"agents" in change.kinds', 'Did you mean "agent"?'],
  ['submit', 'size(change.paths) > 1', 'The submit gate has no `change`'],
  ['change', 'size(change.paths) > 1', 'The change gate has no `change.paths`; only adopt'],
  ['action', 'plan.steps.all(s, s.inptu.path == "a")', 'Did you mean "input"?'],
  ['adopt', 'goal.title', 'true or false'],
  ['adopt', 'goal.risk = "high"', 'Compare with =='],
  ['adopt', 'spent.usd > "5"', 'The types do not fit in `spent.usd > "5"`'],
  ['adopt', 'change.paths.startsWith("a")', 'search a list with'],
  ['adopt', 'goal.title.startWith("a")', 'Did you mean "startsWith"?'],
  ['adopt', 'goal.title.matches("(?=a)")', 'RE2'],
  ['adopt', 'has(goal.rsik)', 'every field is always there'],
  ['adopt', 'cel.bind(x, true, x)', 'bind'],
  ['adopt', '[1].all(a, [1].all(b, [1].all(c, true)))', 'nested 2 deep'],
  ['adopt', `[${'1 + 1, '.repeat(300)}1].size() > 0`, 'Split the rule'],
])('at %s, %s is refused', (gate, when, advice) => {
  expect(checkCondition(when, gate)).toContain(advice);
});

test.each([
  ['plan.steps.all(s, s.capability == "fs.write" && s.input.path.startsWith("notes/"))', true],
  ['plan.steps.exists(s, s.input.size > 10 || s.input.size == 3)', true],
  ['plan.steps.exists(s, "owner" in s.input && s.input.owner == "root")', false],
  ['plan.steps.exists(s, "a" in s.input.tags) && !plan.destructive && !plan.external', true],
  ['plan.steps.exists(s, s.input.owner == "root")', { error: expect.stringContaining('owner') }],
])("of a step's input, %s is %s", (when, expected) => {
  const input = { path: 'notes/a.md', size: 3, tags: ['a'] };
  const variables = { plan: { steps: [{ capability: 'fs.write', input }] } };
  const facts = Facts.parse({ version: 1, gate: 'action', variables });

  expect(checkCondition(when, 'action')).toBeNull();
  expect(evaluateCondition(when, facts)).toEqual(expected);
});

test('a pattern that would backtrack for ever ends, and so does work that grows by the square', () => {
  const paths = Array.from({ length: 20_000 }, (_, index) => `docs/${index}.md`);
  const facts = adoption({ goal: { title: `${'a'.repeat(400)}!` }, change: { paths } });

  expect(evaluateCondition('goal.title.matches("^(a+)+$")', facts)).toBe(false);
  expect(evaluateCondition('change.paths.all(p, p.startsWith("docs/"))', facts)).toBe(true);
  expect(evaluateCondition('change.paths.all(a, change.paths.exists(b, a == b))', facts)).toEqual({
    error: expect.stringContaining('too long'),
  });
  expect(evaluateCondition('goal.hosts[0] == "a"', facts)).toHaveProperty('error');
});
