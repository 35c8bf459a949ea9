import { z } from 'zod';
import { limits } from './limits';
import { Text } from './primitives';

/** Whether a line is counted in the file before the change, or after it. */
const Side = z.enum(['before', 'after']);

/** What a voter says about one line of the diff. */
export const LineCommentDraft = z.object({
  path: Text.min(1).max(4096),
  side: Side.default('after'),
  line: z.int().min(1),
  text: Text.max(limits.lineCommentCharacters),
});
export type LineCommentDraft = z.infer<typeof LineCommentDraft>;

export const LineComment = z.object({
  path: z.string(),
  side: Side,
  line: z.int(),
  /** The start of that line, read from the gate's diff. */
  quote: z.string(),
  text: z.string(),
});
export type LineComment = z.infer<typeof LineComment>;
