import { listDefinitions } from '@countersign/activities/definitions/read-definitions';
import { Definition, DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const definitionList = signedIn
  .input(z.object({ kind: DefinitionKind, project: Name.default(DEFAULT_PROJECT) }))
  .output(z.array(Definition))
  .query(({ ctx, input }) => listDefinitions(ctx, input));
