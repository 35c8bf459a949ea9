import { z } from 'zod';
import { Descriptor } from './capability';
import { Count } from './primitives';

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

export const Filters = SearchQuery.pick({ category: true, type: true, applicableOnly: true });
export type Filters = z.infer<typeof Filters>;

export const MOST_IN_BATCH = 200;

/** A hit as people get it. Outside a Goal, `applicable` is whether one of the project's could use it. */
export const CatalogRow = Hit.extend({
  category: z.string(),
  readOnly: z.boolean(),
  destructive: z.boolean(),
});
export type CatalogRow = z.infer<typeof CatalogRow>;

export const CatalogOverview = z.object({
  digest: z.string(),
  capabilities: Count,
  categories: z.array(z.object({ name: z.string(), capabilities: Count })),
});
export type CatalogOverview = z.infer<typeof CatalogOverview>;

export const CapabilityView = Descriptor.extend(Hit.pick({ applicable: true, unmet: true }).shape);
export type CapabilityView = z.infer<typeof CapabilityView>;
