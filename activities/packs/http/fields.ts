import { Count, Text } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';

export const Address = Text.max(4000)
  .refine(
    (url) => /^https?:$/.test(URL.parse(url)?.protocol ?? ''),
    'Give an http or https address',
  )
  .describe('At a host that the Goal lists, or below the address of one of its connections');

export const HeaderValue = z.string().regex(/^[ -~]{1,1000}$/, 'Give one line of ASCII');

export const answerFields = {
  status: Count,
  contentType: z.string().nullable(),
  text: z.string().nullable().describe('null if the answer is not text'),
  cut: z.boolean().describe('Whether `text` is only the start'),
};
