import { showOrder } from '@countersign/activities/fit/show-agents';
import { OrderView } from '@countersign/workflows/protocol/fit-views';
import { GoalFile } from '@countersign/workflows/protocol/goal';
import { DEFAULT_PROJECT, Name } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { signedIn } from '../../trpc';

const Input = z.object({
  project: Name.default(DEFAULT_PROJECT),
  domain: GoalFile.shape.domain,
  budgetUsd: z.number().nonnegative().max(1_000_000).optional(),
});

export const fitOrder = signedIn
  .input(Input.prefault({}))
  .output(OrderView)
  .query(({ ctx, input }) => showOrder(ctx, input));
