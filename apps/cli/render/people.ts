import type {
  HeldRole,
  Invitation,
  TokenView,
  UserView,
} from '@countersign/workflows/protocol/people';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import type { Colors } from './colors';
import { exact, fromNow, paragraphs, table } from './layout';

export function renderUsers(users: UserView[], colors: Colors): string {
  const spell = ({ project, role }: HeldRole): string =>
    `${role} in ${project === EVERY_PROJECT ? 'every project' : project}`;
  const both = (byHand: string[], mapped: string[]): string =>
    [...byHand, ...mapped.map((text) => `${text} (SSO)`)].join(', ') || '-';
  const rows = users.map(({ email, name, status, roles, groups, mapped }) =>
    [
      email,
      name,
      status,
      both(roles.map(spell), mapped.roles.map(spell)),
      both(groups, mapped.groups),
    ].map(exact),
  );
  const header = ['EMAIL', 'NAME', 'STATUS', 'ROLES', 'GROUPS'];
  return table([header.map((word) => colors.dim(word)), ...rows]);
}

export function renderInvitation(invitation: Invitation, colors: Colors): string {
  const { link, whyNoLink } = invitation;
  return paragraphs(
    renderUsers([invitation], colors),
    link &&
      `Send them this link. It works once, within 7 days, in a browser or with \`countersign login\`:\n  ${colors.bold(exact(link))}`,
    whyNoLink && exact(whyNoLink),
  );
}

export function renderTokens(tokens: TokenView[], colors: Colors): string {
  const rows = tokens.map(({ id, name, user, mintedBy, createdAt, expiresAt }) =>
    [
      id,
      name || '-',
      user,
      fromNow(createdAt),
      expiresAt ? fromNow(expiresAt) : 'never',
      mintedBy ? `no, made by ${mintedBy}` : 'yes',
    ].map(exact),
  );
  const header = ['ID', 'NAME', 'USER', 'MADE', 'EXPIRES', 'THEIR OWN'];
  return table([header.map((word) => colors.dim(word)), ...rows]);
}
