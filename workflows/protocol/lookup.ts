import { z } from 'zod';
import { Text } from './primitives';
import { GateSummary, GoalSummary } from './views';

export const LookupQuery = z.object({
  query: Text.max(200).describe('Words, all of which must occur, or part of an id'),
  limit: z.int().min(1).max(20).default(5).describe('Of each kind'),
});
export type LookupQuery = z.infer<typeof LookupQuery>;

const Named = z.object({ project: z.string(), name: z.string() });

export const Found = z.object({
  gates: z.array(
    GateSummary.pick({ id: true, project: true, title: true, kind: true, status: true }),
  ),
  goals: z.array(GoalSummary),
  playbooks: z.array(Named),
  watches: z.array(Named),
  agents: z.array(Named),
  rounds: z.array(Named.extend({ id: z.string(), number: z.int().nullable() })),
  capabilities: z.array(z.object({ project: z.string(), id: z.string(), summary: z.string() })),
});
export type Found = z.infer<typeof Found>;
