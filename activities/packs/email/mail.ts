import { Count, Digest } from '@countersign/workflows/protocol/primitives';
import { plural } from '@countersign/workflows/rules/wording';
import { z } from 'zod';

/** A mail as people sign for it: all that is sent, with each attachment by its digest. */
export const Mail = z.object({
  connection: z.string(),
  from: z.string(),
  to: z.array(z.string()),
  cc: z.array(z.string()).optional(),
  subject: z.string(),
  text: z.string(),
  html: z.string().optional(),
  attachments: z.array(z.object({ path: z.string(), bytes: Count, digest: Digest })).optional(),
});
export type Mail = z.infer<typeof Mail>;

export function recipientsOf({ to, cc = [] }: Pick<Mail, 'to' | 'cc'>): string[] {
  return [...new Set([...to, ...cc])];
}

export function previewOf({ from, to, cc, subject, text, attachments = [] }: Mail): string {
  return [
    `From: ${from}`,
    `To: ${to.join(', ')}`,
    ...(cc ? [`Cc: ${cc.join(', ')}`] : []),
    `Subject: ${subject}`,
    ...attachments.map(({ path, bytes }) => `Attached: ${path} (${plural(bytes, 'byte')})`),
    '',
    text,
  ].join('\n');
}
