import { inSnapshot } from '@countersign/activities/people/actor';
import { listPolicies } from '@countersign/activities/policy/list-policies';
import { PolicyView } from '@countersign/workflows/protocol/policy-views';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

export const policyList = signedIn
  .input(z.object({ project: Name.default(DEFAULT_PROJECT) }))
  .output(z.array(PolicyView))
  .query(({ ctx, input }) => inSnapshot(ctx, (reader) => listPolicies(reader, input.project)));
