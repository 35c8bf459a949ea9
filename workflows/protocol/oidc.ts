import { z } from 'zod';
import { SecretReference } from './document';
import { Text } from './primitives';

export const Oidc = z.strictObject({
  issuer: z.url({ protocol: /^https?$/ }),
  clientId: Text.min(1),
  clientSecret: SecretReference.optional(),
});
export type Oidc = z.infer<typeof Oidc>;
