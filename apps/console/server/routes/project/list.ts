import { listProjects } from '@countersign/activities/people/projects';
import { ProjectView } from '@countersign/workflows/protocol/people';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const projectList = signedIn
  .output(z.array(ProjectView))
  .query(({ ctx }) => listProjects(ctx));
