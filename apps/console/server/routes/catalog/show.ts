import { showCapability } from '@countersign/activities/search/browse-catalog';
import { DEFAULT_PROJECT, Name, Text } from '@countersign/workflows/protocol/primitives';
import { CapabilityView } from '@countersign/workflows/protocol/search';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const catalogShow = signedIn
  .input(z.object({ id: Text.min(1).max(300), project: Name.default(DEFAULT_PROJECT) }))
  .output(CapabilityView)
  .query(({ ctx, input }) => showCapability(ctx, input));
