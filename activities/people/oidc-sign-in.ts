import type { Database, Transaction } from '@countersign/prisma/client';
import type { Oidc } from '@countersign/workflows/protocol/oidc';
import { OWNER_EMAIL } from '@countersign/workflows/protocol/people';
import { EVERY_PROJECT, whyNot } from '@countersign/workflows/rules/rights';
import { reconsiderOpenGates } from '../gates/reconsider';
import { lockAdminChain } from '../ledger/chain';
import { newId } from '../service/ids';
import { findActor, personOf, type UserRow, withRoles } from './actor';
import { recordAbout } from './admin-act';
import { issueCredential, revokeCredentials } from './credentials';
import type { Identity } from './oidc-flow';
import { type Profile, profileOf } from './oidc-profile';
import { requireProject } from './projects';

type Refusal = 'unverified' | 'unknown' | 'disabled' | 'taken';

export type Admission = { session: string } | { refusal: Refusal };

/** Signs in whom the provider vouched for, with the groups and roles that the mapping gives now. */
export async function admit(db: Database, oidc: Oidc, identity: Identity): Promise<Admission> {
  const profile = profileOf(oidc, identity.claims);
  const { admission, changed } = await db.$transaction(
    async (tx): Promise<{ admission: Admission; changed: boolean }> => {
      await lockAdminChain(tx);
      const user = await accountOf(tx, oidc, identity, profile);
      if (typeof user === 'string') return { admission: { refusal: user }, changed: false };
      const changed = await remap(tx, user, profile);
      return { admission: { session: await issueCredential(tx, 'session', user.id) }, changed };
    },
  );
  if (changed) await reconsiderOpenGates(db);
  return admission;
}

async function accountOf(
  tx: Transaction,
  oidc: Oidc,
  { issuer, subject }: Identity,
  { email, name, roles }: Profile,
): Promise<UserRow | Refusal> {
  if (email === null) return 'unverified';
  const isAllowed = oidc.domains?.some((domain) => email.endsWith(`@${domain.toLowerCase()}`));
  if (isAllowed === false || email === OWNER_EMAIL) return 'unknown';
  const pin = { oidcIssuer: issuer, oidcSubject: subject };
  const pinned = await tx.user.findFirst({ where: pin, include: withRoles });
  if (pinned) return pinned.disabledAt ? 'disabled' : pinned;

  const known = await tx.user.findUnique({ where: { email }, include: withRoles });
  if (known?.disabledAt) return 'disabled';
  // An address can pass to somebody new. The account stays with whoever first had it.
  if (known?.oidcSubject) return 'taken';
  if (!known && (oidc.admit === 'invited' || roles.length === 0)) return 'unknown';
  const user = known ?? (await createUser(tx, email, name));
  await shutOutInviter(tx, user);
  const signedInAt = user.signedInAt ?? new Date();
  await tx.user.update({ where: { id: user.id }, data: { ...pin, signedInAt } });
  await recordAbout(tx, 'user.identity_pinned', user.id, user, { issuer, subject });
  return user;
}

async function createUser(tx: Transaction, email: string, name: string | null): Promise<UserRow> {
  const user = await tx.user.create({
    data: { id: newId('user'), email, name: name ?? email.replace(/@.*/, '') },
    include: withRoles,
  });
  await recordAbout(tx, 'user.added', 'system', user, { person: personOf(user) });
  return user;
}

/**
 * An admin of one project could invite any address, accept the invitation themselves, and wait for
 * its real holder to bring wider rights. So what such an invitation led to ends here.
 */
async function shutOutInviter(tx: Transaction, { id, invitedById }: UserRow): Promise<void> {
  if (invitedById === null) return;
  const inviter = await findActor(tx, invitedById);
  if (inviter && whyNot(inviter, 'administer', EVERY_PROJECT) === null) return;
  await revokeCredentials(tx, { OR: [{ userId: id }, { mintedById: id }] });
  await tx.user.update({ where: { id }, data: { passwordHash: null } });
}

/** Answers whether anything changed. */
async function remap(tx: Transaction, user: UserRow, { groups, roles }: Profile): Promise<boolean> {
  const spell = (names: string[], held: { project: string; role: string }[]): string =>
    [...names, ...held.map(({ project, role }) => `${project}:${role}`)].sort().join();
  if (spell(groups, roles) === spell(user.mappedGroups, user.mappedRoles)) return false;
  for (const { project } of roles) await requireProject(tx, project);
  await tx.mappedRole.deleteMany({ where: { userId: user.id } });
  await tx.user.update({
    where: { id: user.id },
    data: { mappedGroups: groups, mappedRoles: { create: roles } },
  });
  await recordAbout(tx, 'user.mapped', 'system', user, { groups, roles });
  return true;
}
