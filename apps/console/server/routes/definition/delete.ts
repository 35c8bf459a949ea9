import { deleteDefinition } from '@countersign/activities/definitions/change-definitions';
import { DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { DefinitionChange } from '@countersign/workflows/protocol/views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const definitionDelete = signedIn
  .input(z.object({ kind: DefinitionKind, name: Name, project: Name.default(DEFAULT_PROJECT) }))
  .output(DefinitionChange)
  .mutation(({ ctx, input }) => deleteDefinition(ctx, input));
