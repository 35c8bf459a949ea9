import { listPacks } from '@countersign/activities/packs/list-packs';
import { inSnapshot } from '@countersign/activities/people/actor';
import { PackView } from '@countersign/workflows/protocol/pack';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const packList = signedIn
  .input(z.object({ project: Name.default(DEFAULT_PROJECT) }))
  .output(z.array(PackView))
  .query(({ ctx, input }) => inSnapshot(ctx, (reader) => listPacks(reader, input.project)));
