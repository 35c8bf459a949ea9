import type { Oidc } from '@countersign/workflows/protocol/oidc';
import { DisplayName, Email, type HeldRole } from '@countersign/workflows/protocol/people';
import { Role } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { groupsClaimOf } from './oidc-flow';

/** What a provider's claims come to here. */
export interface Profile {
  /** `null` unless the provider has verified it. */
  email: string | null;
  name: string | null;
  groups: string[];
  roles: HeldRole[];
}

const Claimed = z.union([z.array(z.unknown()), z.string().transform((one) => [one])]).catch([]);

export function profileOf(oidc: Oidc, claims: Record<string, unknown>): Profile {
  const claimed: unknown[] = Claimed.parse(claims[groupsClaimOf(oidc)]);
  const matches = (oidc.mapping ?? []).filter(({ from }) => claimed.includes(from));
  const weakestFirst = matches
    .flatMap((match) => Object.entries(match.roles ?? {}))
    .sort(([, a], [, b]) => Role.options.indexOf(a) - Role.options.indexOf(b));
  // Some providers send the word for the boolean.
  const isVerified = claims.email_verified === true || claims.email_verified === 'true';
  return {
    email: isVerified ? (Email.safeParse(claims.email).data ?? null) : null,
    name: DisplayName.safeParse(claims.name).data ?? null,
    groups: [...new Set(matches.flatMap((match) => match.groups ?? []))].sort(),
    roles: [...new Map(weakestFirst)].map(([project, role]) => ({ project, role })),
  };
}
