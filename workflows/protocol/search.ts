import { z } from 'zod';

export const Hit = z.object({
  id: z.string(),
  summary: z.string(),
  applicable: z.boolean(),
  /** The condition that keeps it from running now. */
  unmet: z.string().optional(),
  deprecated: z.string().optional(),
  /** It came along because this hit needs its output. */
  neededBy: z.string().optional(),
});
export type Hit = z.infer<typeof Hit>;

export const SearchQuery = z.strictObject({
  query: z.string().min(1).max(2000).describe('What you need to do, in words'),
  limit: z.int().min(1).max(50).default(5),
  category: z.string().optional(),
  type: z.enum(['read', 'write']).optional(),
  applicableOnly: z.boolean().optional(),
});
export type SearchQuery = z.infer<typeof SearchQuery>;
