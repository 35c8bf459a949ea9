import { Playbook } from '@countersign/workflows/protocol/playbook';
import { expect, it } from 'vitest';
import { fieldName } from '../documents/problem';
import { checkPlaybook } from './check-playbook';
import { submissionOf } from './goal-template';
import { readInputs } from './inputs';
import { compilerOver, fillText, literally } from './templates';

const cel = (source) => `\${{ ${source} }}`;
const inputs = { text: 'string', count: { type: 'integer', default: 2 } };
const webhook = { verify: 'github', secret: { env: 'HOOK' } };
const playbook = (more = {}, goal = {}) =>
  Playbook.parse({ kind: 'playbook', name: 'p', inputs, goal: { title: 'T', ...goal }, ...more });
const complaints = (more, goal) =>
  checkPlaybook(playbook(more, goal)).map(
    ({ field, message }) => `${fieldName(field)}: ${message}`,
  );
const adopting = (capability, given) => ({ adopt: [{ capability, with: given }] });

it('accepts templates wherever a Goal takes a value', () => {
  const repo = { type: 'string', options: ['app', 'site'] };
  const triggers = [
    {
      cron: '0 6 * * 1-5',
      timezone: 'Europe/Berlin',
      with: { text: 'x', count: '0', repo: 'app' },
    },
    {
      webhook,
      when: 'event.labels.exists(l, l.name == "agent")',
      with: { text: cel('event.body'), repo: 'app' },
    },
    { after: 'other', with: { text: cel('artifact.summary'), repo: cel('inputs.repo') } },
  ];
  const goal = {
    title: `Fix ${cel('inputs.count + 1')}`,
    repairs: cel('inputs.count'),
    risk: cel('inputs.count > 3 ? "medium" : "low"'),
    workspace: { git: `https://example.com/${cel('inputs.repo')}.git`, ref: cel('inputs.text') },
    ...adopting('git.branch', { name: `${cel('inputs.text')}-${cel('goal.id')}` }),
  };
  expect(complaints({ inputs: { ...inputs, repo }, triggers }, goal)).toEqual([]);
});

it.each([
  [
    { done: { checks: [{ run: `echo ${cel('inputs.text')}` }] } },
    /checks\[0\].run: .*Write "\$INPUT_TEXT"/,
  ],
  [{ workspace: { setup: `make ${cel('inputs.count')}` } }, /setup: .*Write "\$INPUT_COUNT"/],
  [
    { done: { checks: [{ run: 'x', expect: cel('inputs.text') }] } },
    /never spliced into a pattern/,
  ],
  [{ done: { checks: [{ run: 'x', expect: '(' }] } }, /expect: .*RE2/],
  [{ brief: cel('inputs.txt') }, /goal.brief: .*no input "txt". Did you mean "text"/],
  [{ brief: cel('artifact.summary') }, /may use inputs$/],
  [{ brief: cel('inputs') }, /gives text, a number or a boolean/],
  [{ brief: 'a ${{ inputs.text' }, /never closed/],
  [{ workspace: { git: `/srv/${cel('inputs.text')}` } }, /workspace.git: .*"text" its `options`/],
  [{ workspace: { network: [cel('inputs["text"]')] } }, /network\[0\]: /],
  [adopting('files.export', { to: `/out/${cel('inputs.text')}` }), /with.to: .*`options`/],
  [adopting('git.branch', { name: cel('goal.idd') }), /with.name: .*idd/],
  [{ titel: 'x' }, /goal.titel: Unknown field. Did you mean "title"/],
  [{ project: 'other' }, /goal.project: .*Remove it/],
  [{ attach: ['./notes.md', cel('inputs.text')] }, /attach\[1\]: .*takes no template/],
  [
    { agent: 'a', team: [{ role: 'r', agent: 'b', dependsOn: ['r'] }] },
    /team\[0\]: It depends on "r"/,
  ],
])('refuses the Goal %j', (goal, wanted) => {
  expect(complaints({}, goal)).toEqual([expect.stringMatching(wanted)]);
});

it.each([
  [{ cron: '61 * * * *', with: { text: '' } }, /\[0\].cron: /],
  [{ cron: '0 6 * * *' }, /with: The input "text" is required/],
  [{ webhook, with: { text: '', count: 'many' } }, /with.count: This must be a whole number/],
  [{ webhook, with: { text: '', cuont: 1 } }, /Did you mean "count"/],
  [{ webhook, with: { text: cel('evnt.body') } }, /may use event$/],
  [{ webhook, when: '1 + 1', with: { text: '' } }, /must be true or false/],
  [{ webhook, when: cel('true'), with: { text: '' } }, /CEL already/],
  [{ webhook, timezone: 'UTC', with: { text: '' } }, /goes with `cron`/],
])('refuses the trigger %j', (trigger, wanted) => {
  expect(complaints({ triggers: [trigger] })).toEqual([expect.stringMatching(wanted)]);
});

it('refuses inputs that share a variable, and a default that does not fit', () => {
  const declared = { a: 'string', A: 'string', n: { type: 'number', default: 3, options: [1, 2] } };
  expect(complaints({ inputs: declared })).toEqual([
    'inputs.A: This and "a" would both be INPUT_A. Rename one',
    'inputs.n.default: This must be one of: 1, 2',
  ]);
});

it('converts text by type, and says all that is wrong', () => {
  const typed = playbook({ inputs: { s: 'string', i: 'integer', n: 'number', b: 'boolean' } });
  expect(readInputs(typed, { s: '007', i: ' 7 ', n: '-.5', b: 'TRUE' })).toEqual({
    s: '007',
    i: 7,
    n: -0.5,
    b: true,
  });
  expect(readInputs(playbook(), { text: null, count: null })).toEqual({ text: '', count: 2 });
  expect(() => readInputs(typed, { x: 1, i: '1.5', n: '', b: 'maybe' })).toThrow(
    /no input "x".*"s" is required.*"i" must be a whole.*"n" must be a number.*"b" must be true or false/,
  );
  for (const text of ['a\0b', 'x'.repeat(100_001), { a: 1 }]) {
    expect(() => readInputs(playbook(), { text })).toThrow('The input "text"');
  }
});

it('fills each field once, and leaves the text of `adopt` for the adoption', () => {
  const text = `$(date) "'\n${cel('goal.id')} ${cel('inputs.count')} $&`;
  const given = { name: `${cel('inputs.text')} ${cel('goal.id')}`, number: cel('inputs.count') };
  const goal = {
    title: cel('inputs.count'),
    brief: cel('inputs.text'),
    repairs: cel('inputs.count'),
    ...adopting('x.y', given),
  };
  expect(submissionOf(playbook({}, goal), { text, count: 3 })).toMatchObject({
    title: '3',
    brief: text,
    repairs: 3,
    adopt: [{ with: { ...given, number: 3 } }],
  });
  expect(() => submissionOf(playbook({}, goal), { text, count: 99 })).toThrow(
    /goal.repairs: .*at most 20/,
  );
});

it('shortens a title that an input makes too long', () => {
  const { title } = submissionOf(playbook({}, { title: cel('inputs.text') }), {
    text: '🙂'.repeat(400),
    count: 1,
  });
  expect([title.length, title.isWellFormed()]).toEqual([500, true]);
});

it('writes any text as a template that gives it back', () => {
  const pieces = ['${{', '}}', '$', '{', '}', '"', ' ', 'a', '\n'];
  const compile = compilerOver([]);
  let seed = 6;
  const next = () => (seed = (seed * 48_271) % 2_147_483_647);
  for (let round = 0; round < 300; round++) {
    const text = Array.from({ length: 8 }, () => pieces[next() % pieces.length]).join('');
    expect(fillText(literally(text), (source) => compile(source).evaluate({}))).toBe(text);
  }
});
