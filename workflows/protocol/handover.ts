import { z } from 'zod';
import { Count, Digest, Version } from './primitives';
import { Statement } from './receipt';

export const HANDOVER_EVENT = 'key.rotated';
export const HANDOVER_PREDICATE_TYPE = 'urn:countersign:handover:v1';

/** One signing key takes another's place. Both sign it. */
export const Handover = z.object({
  version: Version,
  installation: z.string(),
  from: Digest,
  to: Digest,
  /** The old key signs no Receipt with a higher number. */
  lastReceipt: Count,
});
export type Handover = z.infer<typeof Handover>;

export const HandoverStatement = Statement.extend({
  predicateType: z.literal(HANDOVER_PREDICATE_TYPE),
  predicate: Handover,
});
export type HandoverStatement = z.infer<typeof HandoverStatement>;
