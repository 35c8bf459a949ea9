import { listAgents } from '@countersign/activities/fit/show-agents';
import { AgentSummary } from '@countersign/workflows/protocol/fit-views';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const fitAgents = signedIn
  .input(z.object({ project: Name.default(DEFAULT_PROJECT) }).prefault({}))
  .output(z.array(AgentSummary))
  .query(({ ctx, input }) => listAgents(ctx, input.project));
