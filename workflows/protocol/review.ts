import { z } from 'zod';
import { ReviewAnswer } from './answers';
import { Count, Digest, Version } from './primitives';

export const Review = ReviewAnswer.extend({
  version: Version,
  agent: z.string(),
  turn: Count,
  artifact: Digest,
});
export type Review = z.infer<typeof Review>;

/** An objection that nothing has settled. It is the agent's word. */
export const Dissent = z.object({
  from: z.enum(['challenge', 'review']),
  agent: z.string(),
  /** A Challenge's kind and the place in the Proposal; empty for a review. */
  kind: z.string(),
  about: z.string(),
  claim: z.string(),
});
export type Dissent = z.infer<typeof Dissent>;
