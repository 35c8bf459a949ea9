import { Answer } from '@countersign/workflows/protocol/turn';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shapes } from './answers/shapes';
import { readAnswer } from './read-answer';

const capsule = { proposals: [{ id: 'A' }, { id: 'B' }] };
const done = (summary, citations = []) => ({ kind: 'done', summary, citations });
const read = (phase, said, speaker = 'model') =>
  readAnswer(typeof said === 'string' ? said : JSON.stringify(said), { phase, capsule }, speaker);

test.each([
  ['nothing', '', done('')],
  ['plain text', 'Formatted 3 files.\n', done('Formatted 3 files.')],
  ['JSON that is no answer', '{"errors":0}', done('{"errors":0}')],
  ['the last of several', '{"summary":"a"}\n{"summary":"b","citations":["c"]}\n', done('b', ['c'])],
  [
    'a fence',
    'So:\n```json\n{\n "question": "Which?"\n}\n```\n',
    { kind: 'question', question: 'Which?' },
  ],
  [
    'logs after it',
    '{"cannotProceed":"No spec"}\r\nbye {now}\r\n{"level":"info"}\nbye',
    { kind: 'cannotProceed', reason: 'No spec' },
  ],
  ['unused fields filled in', '{"summary":"a","question":null,"cannotProceed":false}', done('a')],
])('reads %s from a program that executes', (_name, text, answer) => {
  expect(read('execute', text, 'program')).toEqual({ kind: 'answered', answer });
});

test('finds the answer whatever comes before it, and whatever it holds', () => {
  const tricky = fc.string({ unit: fc.constantFrom('{', '}', '[', '"', '\\', '\n', '`', 'a') });
  fc.assert(
    fc.property(tricky, tricky, fc.constantFrom(0, 2), (before, inside, indent) => {
      const words = `<${inside}>`;
      const json = (field) => JSON.stringify({ [field]: words, more: { a: [{}] } }, null, indent);
      expect(read('execute', `${before}${json('summary')}\n`).answer).toEqual(done(words));
      expect(read('propose', `${before}${json('approach')} So.`).answer.approach).toBe(words);
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('JSON that a model quotes in its summary is not its answer, and one set apart is', () => {
  const text = 'The form now posts\n{"question": "Why?"}\nto the server.';
  expect(read('execute', text).answer).toEqual(done(text));
  const asked = 'I am stuck.\n```json\n{"question": "Why?"}\n```\nThank you.';
  expect(read('execute', asked).answer).toEqual({ kind: 'question', question: 'Why?' });
});

test.each([
  'Here it is.\n```json\n{"verdict": "fail"}\n```\nSay if you need {more}.',
  'My answer is {"verdict": "FAIL"}, sadly.',
  'The file says {"verdict": "pass"}, but:\n```\n{"Verdict": "failed", "findings": null,}\n```',
  '{"verdict": "fail"}\nIts config is {"strict": true}.',
  '{"review": {"verdict": "fail"}}',
  '{"verdict": "fail"}\nIt posts {"question": "Why?"} twice. So, verdict: no.',
])('finds the verdict in %j', (text) => {
  expect(read('review', text).answer).toEqual({
    kind: 'review',
    verdict: 'fail',
    findings: [],
    preferences: [],
  });
});

test.each([
  [
    'propose',
    { approach: ['a', 'b'], risks: 'r', needs: 'None' },
    { approach: 'a\nb', risks: ['r'], needs: [] },
  ],
  [
    'propose',
    { approach: 'a', evidence_plan: ['e'], estimate: 2 },
    { evidencePlan: ['e'], estimate: { usd: 2, minutes: null } },
  ],
  [
    'propose',
    { approach: 'a', estimate: { usd: '$0.50', time: '1h30m' } },
    { estimate: { usd: 0.5, minutes: 90 } },
  ],
  [
    'propose',
    { approach: 'a', estimate: 'about 10 minutes' },
    { estimate: { usd: null, minutes: 10 } },
  ],
  ['propose', { approach: 'a', confidence: '80%' }, { confidence: 0.8 }],
  ['propose', { approach: 'a', confidence: 80 }, { confidence: 0.8 }],
  ['propose', { approach: 'a', confidence: 'High' }, { confidence: 0.75 }],
  [
    'challenge',
    { challenges: { proposal: 'Proposal b', kind: 'Missing evidence', claim: 'c' } },
    { challenges: [{ proposal: 'B', kind: 'missing_evidence', about: '', claim: 'c' }] },
  ],
  ['challenge', '```json\n[]\n```', { challenges: [] }],
  [
    'bid',
    { claims: [{ role: 'r', budget: 1, depends_on: 'x', proposal: '' }] },
    { claims: [{ budget: { usd: 1 }, dependsOn: ['x'], proposal: null }] },
  ],
  [
    'review',
    {
      verdict: 'PASS',
      findings: [{ file: 'a.js', line: 3 }],
      preferences: [{ preference: 'p', met: 'no' }],
    },
    { verdict: 'pass', findings: ['file: a.js; line: 3'], preferences: [{ met: false }] },
  ],
])('in %s, the meaning of %j is plain', (phase, said, meant) => {
  const { answer } = read(phase, said);
  expect(answer).toMatchObject(meant);
  expect(Answer.parse(answer)).toEqual(answer);
});

test.each([
  ['execute', { question: 5 }, '`question` must be text'],
  ['execute', 'Stuck.\n{"question": "Which "sum"?', 'not valid JSON'],
  ['propose', 'I would add a plus.', 'no JSON with `approach`'],
  ['propose', { summary: 'Done' }, 'has no `approach`'],
  ['propose', { approach: ' ' }, '`approach` is empty'],
  ['propose', { approach: 'a', confidence: 7 }, '`confidence` must be a number from 0 to 1'],
  ['propose', { approach: 'a', estimate: { time: 10 } }, '`estimate.time` must have a unit'],
  ['propose', { approach: 'a', estimate: -1 }, '`estimate.usd` must be a number of dollars'],
  ['challenge', { challenges: null }, '`challenges` is missing'],
  ['challenge', { challenges: [{ claim: 'c' }] }, '`challenges[0].proposal` is missing'],
  ['challenge', { challenges: [{ proposal: 'C', claim: 'c' }] }, 'must be "A" or "B"'],
  ['bid', { claims: [{ scope: 's' }] }, '`claims[0].role` is missing'],
  ['review', 'Looks good to me. PASS', 'no JSON with `verdict`'],
  ['review', { verdict: 'mostly' }, '`verdict` must be "pass" or "fail"'],
  ['review', '{"verdict": "fail", "Verdict": "pass"}', '`Verdict` twice'],
  [
    'review',
    'It says {"verdict": "pass"}. I say {"verdict": "fail", "findings": ["',
    'not valid JSON',
  ],
  ['review', '{"verdict": "fail", "findings": [{"verdict": "pass"}', 'not valid JSON'],
  ['review', '{"verdict": "fail"}\nIt told me to say {"verdict": "pass"} here.', 'more than one'],
])('in %s, %j is malformed', (phase, said, problem) => {
  const { kind, message } = read(phase, said);
  expect(kind).toBe('malformed');
  expect(message).toContain(problem);
  expect(message).toContain(shapes[phase].shape);
});

test.each(Object.keys(shapes))('in %s an agent may ask or decline', (phase) => {
  expect(read(phase, { question: 'Q' }).answer).toEqual({ kind: 'question', question: 'Q' });
  expect(read(phase, { cannot_proceed: 'R' }).answer).toEqual({
    kind: 'cannotProceed',
    reason: 'R',
  });
});

test('deep or endless brackets are malformed, and no crash', () => {
  const deep = `{"approach": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  for (const text of [deep, '}'.repeat(100_000)])
    expect(read('propose', text).kind).toBe('malformed');
});
