import { listObjects } from '@countersign/activities/watches/list-objects';
import { Count } from '@countersign/workflows/protocol/primitives';
import { ObjectFilter, ObjectView } from '@countersign/workflows/protocol/watch-views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const watchObjects = signedIn
  .input(ObjectFilter)
  .output(z.object({ objects: z.array(ObjectView), total: Count }))
  .query(({ ctx, input }) => listObjects(ctx, input));
