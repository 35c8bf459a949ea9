import { z } from 'zod';
import { SecretReference } from './document';
import { Groups, ProjectOrEvery } from './people';
import { Role, Text } from './primitives';

const secureOrLoopback =
  /^(?:https:\/\/|http:\/\/(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:\/|$))/;

export const Oidc = z.strictObject({
  issuer: z
    .url({ protocol: /^https?$/ })
    .regex(secureOrLoopback, 'Use https. Plain http is only for a provider on this machine'),
  clientId: Text.min(1),
  clientSecret: SecretReference.optional(),
  label: Text.min(1).max(40).optional().describe('What the sign-in button calls the provider'),
  scopes: z.array(Text.min(1)).optional().describe('Asked for beside openid, email and profile'),
  groupsClaim: Text.min(1).optional().describe('The claim that lists groups; by default, groups'),
  mapping: z
    .array(
      z.strictObject({
        from: Text.min(1).describe('A group at the provider'),
        groups: Groups.optional(),
        roles: z.record(ProjectOrEvery, Role).optional().describe('By project'),
      }),
    )
    .optional(),
  admit: z
    .enum(['mapped', 'invited'])
    .optional()
    .describe('mapped, the default, makes an account for anyone whom the mapping gives a role'),
  domains: z.array(Text.min(1)).optional().describe('Only addresses in these domains may sign in'),
});
export type Oidc = z.infer<typeof Oidc>;
