import { z } from 'zod';
import { Grant } from './contract';
import { CommitResult } from './effect';
import { Count, Version } from './primitives';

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
  turn: Count,
  role: z.literal('writer'),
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
    z.object({ by: z.string(), question: z.string().optional(), text: z.string() }),
  ),
  /** What came of the plans that agents committed, oldest first. */
  commits: z.array(CommitResult).default([]),
  /** What was left out to keep the Capsule small. */
  cut: z.array(z.string()),
});
export type Capsule = z.infer<typeof Capsule>;
