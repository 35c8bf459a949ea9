import { testPolicies } from '@countersign/activities/policy/test-policies';
import { Policy } from '@countersign/workflows/protocol/policy';
import { PolicyReport } from '@countersign/workflows/protocol/policy-views';
import { z } from 'zod';
import { signedIn } from '../../trpc';

// It changes nothing, and is a mutation only because its input is too long for an address.
export const policyTest = signedIn
  .input(
    z.object({
      policies: z.array(Policy).max(100).default([]).describe('Left out: those in force'),
      limit: z.int().min(1).max(1000).default(200).describe('How many past requests to judge'),
    }),
  )
  .output(PolicyReport)
  .mutation(({ ctx, input }) => testPolicies(ctx, input));
