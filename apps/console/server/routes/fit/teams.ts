import { listTeams } from '@countersign/activities/fit/show-agents';
import { TeamView } from '@countersign/workflows/protocol/fit-views';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const fitTeams = signedIn
  .input(z.object({ project: Name.default(DEFAULT_PROJECT) }).prefault({}))
  .output(z.array(TeamView))
  .query(({ ctx, input }) => listTeams(ctx, input.project));
