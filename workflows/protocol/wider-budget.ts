import { z } from 'zod';
import { documentHeader } from './document';
import { Duration } from './duration';
import { Name, Text } from './primitives';

/** A `kind: budget` document: what many Goals together may spend in a day or a month. */
export const WiderBudget = z.strictObject({
  kind: z.literal('budget'),
  ...documentHeader,
  name: Name,
  scope: Text,
  period: z.enum(['day', 'month']),
  usd: z.number().nonnegative().optional(),
  tokens: z.int().nonnegative().optional(),
  time: Duration.optional(),
  turns: z.int().nonnegative().optional(),
});
export type WiderBudget = z.infer<typeof WiderBudget>;
