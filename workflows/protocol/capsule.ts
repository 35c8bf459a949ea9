import { z } from 'zod';
import { ProposeAnswer } from './answers';
import { Grant, Handoff } from './contract';
import { CommitResult } from './effect';
import { CheckVerdict } from './evidence';
import { LineComment } from './line-comment';
import { Count, Version } from './primitives';

const ShownChange = z.object({
  /** Its start, if `cut` says so. */
  diff: z.string(),
  checks: z.array(z.object({ name: z.string(), verdict: CheckVerdict })),
});

const ShownProposal = ProposeAnswer.extend({
  id: z.string(),
  trial: ShownChange.nullable(),
  challenges: z.array(z.object({ kind: z.string(), about: z.string(), claim: z.string() })),
});

/** All that one turn is told. */
export const Capsule = z.object({
  version: Version,
  goal: z.object({
    id: z.string(),
    title: z.string(),
    brief: z.string(),
    constraints: z.array(z.string()),
    domain: z.string(),
    risk: z.string(),
    checks: z.array(z.object({ name: z.string(), run: z.string(), expect: z.string().optional() })),
    prefer: z.array(z.string()),
  }),
  /** In `propose`, where all are told the same, the round. */
  turn: Count,
  /** `writer`, `proposer`, `challenger`, `bidder`, `reviewer`, or a member's role. */
  role: z.string(),
  /** A member's part of the work. */
  scope: z.string().optional(),
  /** In `propose`: also make the change, on which the checks will be run. */
  trial: z.boolean().optional(),
  /** In `challenge` and `bid`, without their authors. In `execute` and `review`, the one to carry out. */
  proposals: z.array(ShownProposal).optional(),
  /** What other members found, in their own words. */
  handoffs: z.array(Handoff.pick({ role: true, summary: true, citations: true })).optional(),
  /** In `review`: the change, which the checkout holds. */
  change: ShownChange.optional(),
  /** What was wrong with the answer of the attempt before this one. */
  badAnswer: z.string().optional(),
  grant: Grant,
  budgetLeft: z.object({ usd: z.number(), timeMs: Count }),
  /** Read-only files outside the checkout. `text` is there for short text files. */
  attachments: z.array(
    z.object({ name: z.string(), path: z.string(), text: z.string().optional() }),
  ),
  /** The paths in which the checkout differs from the base: earlier work, free to discard. */
  changedPaths: z.array(z.string()),
  /** Earlier turns, oldest first. The summaries are the agents' own words. */
  progress: z.array(
    z.object({ turn: Count, agent: z.string(), status: z.string(), summary: z.string() }),
  ),
  /** What failed when the work was last verified. */
  failures: z.array(z.object({ name: z.string(), diagnostic: z.string() })),
  /** What people said, oldest first: requests to revise, and answers to questions. */
  comments: z.array(
    z.object({
      by: z.string(),
      question: z.string().optional(),
      text: z.string(),
      /** What they said of single lines of the change that they saw. */
      lines: z.array(LineComment).optional(),
    }),
  ),
  /** What came of the plans that agents committed, oldest first. */
  commits: z.array(CommitResult).default([]),
  /** What was left out to keep the Capsule small. */
  cut: z.array(z.string()),
});
export type Capsule = z.infer<typeof Capsule>;
