import { readDraft } from '@countersign/activities/definitions/read-draft';
import { limits } from '@countersign/workflows/protocol/limits';
import { Reading } from '@countersign/workflows/protocol/policy-views';
import { Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

// It changes nothing, and is a mutation only because its input is too long for an address.
export const definitionRead = signedIn
  .input(z.object({ text: Text.max(limits.definitionFileBytes, 'Give at most 1 MB') }))
  .output(Reading)
  .mutation(({ ctx, input }) => readDraft(ctx.actor, input.text));
