import { ChallengeKind } from '@countersign/workflows/protocol/answers';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import type { Answer } from '@countersign/workflows/protocol/turn';
import { placeOf } from '@countersign/workflows/rules/references';
import { z } from 'zod';
import { plainKey } from './json-objects';
import {
  confidence,
  estimate,
  list,
  object,
  requiredText,
  saysNothing,
  text,
  texts,
} from './loose-values';

interface Asked {
  phase: Phase;
  /** The ids of the Proposals that the agent was shown. */
  proposals: string[];
}

/** Models fill in the fields that they mean to leave out. */
const reason = z.preprocess((value) => (value === false || saysNothing(value) ? '' : value), text);
const Stop = object({ cannotProceed: reason.default(''), question: reason.default('') });

const kind = oneOf(new Map(ChallengeKind.options.map((each) => [plainKey(each), each])));
const verdict = oneOf(
  new Map([
    ['pass', 'pass'],
    ['passed', 'pass'],
    ['fail', 'fail'],
    ['failed', 'fail'],
  ] as const),
);
const met = z.preprocess(
  (value) => (saysNothing(value) ? null : value),
  z.union([z.boolean(), z.stringbool()], 'must be true, false or null').nullable(),
);

/** The answer that a JSON object gives, or what is wrong with it. Its least hopeful part counts. */
export function answerOf(value: unknown, asked: Asked): { answer: Answer } | { problem: string } {
  const stop = Stop.safeParse(value);
  if (!stop.success) return problemIn(stop.error);
  const { cannotProceed, question } = stop.data;
  if (cannotProceed) return { answer: { kind: 'cannotProceed', reason: cannotProceed } };
  if (question) return { answer: { kind: 'question', question } };
  const read = readerFor(asked).safeParse(value);
  return read.success ? { answer: read.data } : problemIn(read.error);
}

function readerFor({ phase, proposals }: Asked): z.ZodType<Answer> {
  const optional = text.default('');
  const id = proposalId(proposals);
  switch (phase) {
    case 'propose':
      return object({
        approach: requiredText,
        assumptions: texts,
        risks: texts,
        needs: texts,
        artifacts: texts,
        evidencePlan: texts,
        estimate: estimate.prefault({}),
        confidence: confidence.default(null),
      }).transform((said) => ({ kind: 'proposal', ...said }));
    case 'challenge':
      return object({
        challenges: list(
          object({
            proposal: id,
            kind: kind.default('risk'),
            about: optional,
            claim: requiredText,
          }),
        ),
      }).transform((said) => ({ kind: 'challenges', ...said }));
    case 'bid':
      return object({
        claims: list(
          object({
            role: requiredText,
            scope: optional,
            limits: texts,
            budget: estimate.prefault({}),
            dependsOn: texts,
            proposal: z.preprocess(anyAsNull, id.nullable()).default(null),
            evidence: optional,
            exit: optional,
          }),
        ),
      }).transform((said) => ({ kind: 'claims', ...said }));
    case 'execute':
      return object({ summary: optional, citations: texts }).transform((said) => ({
        kind: 'done',
        ...said,
      }));
    case 'review':
      return object({
        verdict,
        findings: texts,
        preferences: list(
          object({ preference: requiredText, met: met.default(null), note: optional }),
        ).default([]),
      }).transform((said) => ({ kind: 'review', ...said }));
  }
}

function proposalId(ids: string[]): z.ZodType<string> {
  if (ids.length === 0) return requiredText;
  return oneOf(
    new Map(ids.flatMap((id) => [id, `proposal ${id}`].map((name) => [plainKey(name), id]))),
  );
}

function anyAsNull(value: unknown): unknown {
  return saysNothing(value) || value === 'any' ? null : value;
}

function oneOf<Word extends string>(spellings: Map<string, Word>): z.ZodType<Word> {
  const words = [...new Set(spellings.values())];
  const choice = `must be ${words.map((word) => `"${word}"`).join(' or ')}`;
  return z.preprocess(
    (value) => (typeof value === 'string' ? (spellings.get(plainKey(value)) ?? value) : value),
    z.enum(words, { error: ({ input }) => (input === undefined ? 'is missing' : choice) }),
  );
}

function problemIn({ issues }: z.ZodError): { problem: string } {
  const faults = issues.slice(0, 3).map(({ path, message }) => {
    const place = placeOf('', path);
    return `${place ? `\`${place}\`` : 'it'} ${message}`;
  });
  return { problem: `The answer cannot be used: ${faults.join('; ')}.` };
}
