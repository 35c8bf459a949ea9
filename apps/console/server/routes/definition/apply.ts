import { applyDefinitions } from '@countersign/activities/definitions/change-definitions';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { DefinitionChange } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const definitionApply = signedIn
  .input(
    z.object({ definitions: z.array(Definition).max(1000), dryRun: z.boolean().default(false) }),
  )
  .output(z.array(DefinitionChange))
  .mutation(({ ctx, input }) => applyDefinitions(ctx, input));
