import { showAgent } from '@countersign/activities/fit/show-agents';
import { AgentView } from '@countersign/workflows/protocol/fit-views';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const fitAgent = signedIn
  .input(z.object({ name: Name, project: Name.default(DEFAULT_PROJECT) }))
  .output(AgentView)
  .query(({ ctx, input }) => showAgent(ctx, input.project, input.name));
