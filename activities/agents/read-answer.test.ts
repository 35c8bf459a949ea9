import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readAnswer } from './read-answer';

const done = (summary: string, citations: string[] = []) => ({ kind: 'done', summary, citations });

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
    '{"cannotProceed":"No spec"}\r\nbye {now}\r\nbye',
    { kind: 'cannotProceed', reason: 'No spec' },
  ],
  ['unused fields set to null', '{"summary":"a","question":null}', done('a')],
])('reads %s', (_name, text, answer) => {
  expect(readAnswer(text, 'anywhere')).toEqual({ kind: 'answered', answer });
});

test('finds the answer whatever comes before it, and whatever it holds', () => {
  const tricky = fc.string({ unit: fc.constantFrom('{', '}', '"', '\\', '\n', '`', 'a') });
  fc.assert(
    fc.property(tricky, tricky, fc.constantFrom(0, 2), (before, summary, indent) => {
      const text = `${before}${JSON.stringify({ summary, more: { a: [{}] } }, null, indent)}\n`;
      expect(readAnswer(text, 'at the end')).toEqual({ kind: 'answered', answer: done(summary) });
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('JSON that a model quotes in its prose is not its answer', () => {
  const text = 'The form now posts\n{"question": "Why?"}\nto the server.';
  expect(readAnswer(text, 'at the end')).toEqual({ kind: 'answered', answer: done(text) });
});

test('an answer of the wrong shape is a fault that names the field', () => {
  expect(readAnswer('{"question": 5}', 'anywhere')).toEqual({
    kind: 'fault',
    message: expect.stringContaining('a bad `question`'),
  });
});
