import { z } from 'zod';
import { SecretReference } from './document';
import { Text } from './primitives';

// What Playbooks and Watches share in how they are started.

/** CEL. YAML reads `value: 1` and `when: true` as a number and a boolean. */
export const Cel = z.union([
  Text.trim().min(1).max(4000),
  z.number().transform(String),
  z.boolean().transform(String),
]);

export const Cron = Text.trim().min(1).max(200).describe('Five fields, such as "0 6 * * 1-5"');

export const Timezone = Text.min(1).max(100).describe('Such as Europe/Berlin. Left out: UTC');

export const Signature = z.strictObject({
  verify: z.enum(['github', 'standard']).describe("GitHub's signature, or Standard Webhooks"),
  secret: SecretReference,
});
export type Signature = z.infer<typeof Signature>;
