import { z } from 'zod';

// What an agent answers in each phase. The first field is required, and the rest may be left out.

const text = z.string().trim();
const texts = z.array(text).default([]);

export const Estimate = z.object({
  usd: z.number().nonnegative().nullable().default(null),
  minutes: z.number().nonnegative().nullable().default(null),
});

export const ProposeAnswer = z.object({
  approach: text.min(1),
  assumptions: texts,
  risks: texts,
  /** Capabilities, or anything else that it would need. */
  needs: texts,
  /** What it expects to deliver. */
  artifacts: texts,
  evidencePlan: texts,
  estimate: Estimate.prefault({}),
  confidence: z.number().min(0).max(1).nullable().default(null),
});

export const ChallengeKind = z.enum([
  'assumption',
  'missing_evidence',
  'counterexample',
  'alternative',
  'risk',
]);

export const ChallengeAnswer = z.object({
  challenges: z.array(
    z.object({
      /** The `id` of one of the Capsule's `proposals`. */
      proposal: text.min(1),
      kind: ChallengeKind.default('risk'),
      /** The place in it. */
      about: text.default(''),
      claim: text.min(1),
    }),
  ),
});

export const BidAnswer = z.object({
  claims: z.array(
    z.object({
      /** Any short name. `writer` is the one role that changes the files. */
      role: text.min(1),
      scope: text.default(''),
      limits: texts,
      budget: Estimate.prefault({}),
      /** The roles whose results it needs first. */
      dependsOn: texts,
      /** Left out: whichever Proposal is selected. */
      proposal: text.nullable().default(null),
      evidence: text.default(''),
      exit: text.default(''),
    }),
  ),
});

export const ReviewAnswer = z.object({
  verdict: z.enum(['pass', 'fail']),
  findings: texts,
  /** One for each of the Goal's `prefer`. They never block. */
  preferences: z
    .array(z.object({ preference: text, met: z.boolean().nullable(), note: text.default('') }))
    .default([]),
});
