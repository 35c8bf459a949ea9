import { listAllDefinitions } from '@countersign/activities/definitions/read-definitions';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const definitionAll = signedIn
  .input(z.object({ project: Name.default(DEFAULT_PROJECT) }))
  .output(z.array(Definition))
  .query(({ ctx, input }) => listAllDefinitions(ctx, input.project));
