import { ChallengeKind } from '@countersign/workflows/protocol/answers';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import { z } from 'zod';

// What a model is shown. Some APIs refuse unions, null types and references, so there are none.
// Nothing is required at the top, where a question may stand in for the rest.

const text = z.string().optional();
const texts = z.array(z.string()).optional();
const number = z.number().optional();
const estimate = z.strictObject({ usd: number, minutes: number }).optional();

const fields = {
  propose: {
    approach: text.describe('What to change, where, and why that way'),
    assumptions: texts,
    risks: texts,
    needs: texts,
    artifacts: texts.describe('What you would deliver'),
    evidencePlan: texts.describe('What would show that it works'),
    estimate,
    confidence: number.describe('From 0 to 1'),
  },
  challenge: {
    challenges: z
      .array(
        z.strictObject({
          proposal: z.string().describe('Its id'),
          kind: ChallengeKind.optional(),
          about: text.describe('The place in it'),
          claim: z.string(),
        }),
      )
      .optional()
      .describe('Empty if there is none'),
  },
  bid: {
    claims: z
      .array(
        z.strictObject({
          role: z.string(),
          proposal: text.describe('Its id. Leave out for any'),
          scope: text,
          evidence: text,
          limits: texts,
          exit: text,
          budget: estimate,
          dependsOn: texts.describe('Roles'),
        }),
      )
      .optional()
      .describe('Empty if no role would help'),
  },
  execute: {
    summary: text.describe('What you did or found'),
    citations: texts.describe('The `cite` of reads that bear it out'),
  },
  review: {
    verdict: z.enum(['pass', 'fail']).optional(),
    findings: texts,
    preferences: z
      .array(
        z.strictObject({
          preference: z.string(),
          met: z.boolean().optional().describe('Leave out if you cannot tell'),
          note: text,
        }),
      )
      .optional(),
  },
} satisfies Record<Phase, z.ZodRawShape>;

export function answerArguments(phase: Phase): z.ZodType {
  return z.strictObject({
    ...fields[phase],
    question: text.describe('What a person must tell you first'),
    cannotProceed: text.describe('Why it cannot be done'),
  });
}
