import { addProject } from '@countersign/activities/people/projects';
import { ProjectView } from '@countersign/workflows/protocol/people';
import { Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const projectAdd = signedIn
  .input(z.object({ name: Name }))
  .output(ProjectView)
  .mutation(({ ctx, input }) => addProject(ctx, input.name));
