import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Invitation } from '@countersign/workflows/protocol/people';
import type { Role } from '@countersign/workflows/protocol/primitives';
import { whyNotInPerson, whyNotManage, whyNotReset } from '@countersign/workflows/rules/rights';
import { newId } from '../service/ids';
import { signInUrl } from '../service/links';
import { readSettings } from '../settings/read-settings';
import {
  actorOf,
  type Caller,
  personOf,
  type Reader,
  requireRight,
  type UserRow,
  withRoles,
} from './actor';
import { asCurrent, forbidIf, recordAbout, requireMember } from './admin-act';
import { changeRights } from './change-rights';
import { issueCredential, revokeCredentials } from './credentials';
import { setGroups, setRole } from './grants';
import { viewOfUser } from './user-view';

const invitationLifetimeMs = 7 * 86_400_000;

interface NewUser {
  email: string;
  name?: string;
  project: string;
  role: Role;
  groups: string[];
}

/** For someone who exists already, it sets their role in the project and adds to their groups. */
export function addUser(caller: Caller, wanted: NewUser): Promise<Invitation> {
  return changeRights(caller, async (admin) => {
    requireRight(admin.actor, 'administer', wanted.project);
    const where = { email: wanted.email };
    const known = await admin.db.user.findUnique({ where, include: withRoles });
    if (known) refuseDisabled(known);
    const user = known ?? (await createUser(admin, wanted));
    await setRole(admin, user, wanted.project, wanted.role);
    await setGroups(admin, user, [...user.groups, ...wanted.groups]);
    return invite(admin, await requireMember(admin, wanted.email));
  });
}

/** A fresh invitation, in place of any earlier one. */
export function inviteAgain(caller: Caller, email: string, reset = false): Promise<Invitation> {
  return asCurrent(caller, async (admin) => {
    const known = await requireMember(admin, email);
    refuseDisabled(known);
    const user = reset ? await resetSignIn(admin, known) : known;
    forbidIf(await whyNotInvite(admin, user));
    return invite(admin, user);
  });
}

/** For someone who is locked out. They lose every way in that they had, so it cannot go unnoticed. */
async function resetSignIn({ db, actor }: Reader, user: UserRow): Promise<UserRow> {
  forbidIf(whyNotReset(actor, user.email));
  await revokeCredentials(db, { OR: [{ userId: user.id }, { mintedById: user.id }] });
  await recordAbout(db, 'user.reset', actor.person.id, user);
  return db.user.update({
    where: { id: user.id },
    data: { signedInAt: null, passwordHash: null, oidcIssuer: null, oidcSubject: null },
    include: withRoles,
  });
}

async function createUser({ db, actor }: Reader, { email, name }: NewUser): Promise<UserRow> {
  const user = await db.user.create({
    data: { id: newId('user'), email, name: name ?? email.replace(/@.*/, '') },
    include: withRoles,
  });
  await recordAbout(db, 'user.added', actor.person.id, user, { person: personOf(user) });
  return user;
}

/** Whoever holds an invitation can vote in that name, so none is made for an account in use. */
async function whyNotInvite({ db, actor }: Reader, user: UserRow): Promise<string | null> {
  if (user.signedInAt) {
    return `${user.email} has signed in before, so there is no invitation. They sign in as they did, or with their own \`countersign link\`. If they are locked out, the owner can add --reset.`;
  }
  // A vote from Slack needs no sign-in.
  const votes = await db.vote.count({ where: { userId: user.id } });
  if (votes > 0 && whyNotReset(actor, user.email)) {
    return `${user.email} has voted before, so only the owner can invite them again.`;
  }
  return whyNotInPerson(actor, 'make an invitation') ?? whyNotManage(actor, actorOf(user));
}

async function invite(admin: Reader, user: UserRow): Promise<Invitation> {
  const { db, actor, publicUrl } = admin;
  const whyNoLink = await whyNotInvite(admin, user);
  const { selfApproval } = await readSettings(db);
  const answer = { ...viewOfUser(user, actor), selfApproval, whyNoLink };
  if (whyNoLink) return { ...answer, link: null };
  await revokeCredentials(db, { userId: user.id, kind: 'link' });
  const terms = { mintedById: actor.person.id, lifetimeMs: invitationLifetimeMs };
  const code = await issueCredential(db, 'link', user.id, terms);
  await recordAbout(db, 'user.invited', actor.person.id, user);
  return { ...answer, link: signInUrl(publicUrl, code) };
}

function refuseDisabled({ email, disabledAt }: UserRow): void {
  if (!disabledAt) return;
  const message = `${email} is disabled. Enable them first with: countersign user enable ${email}`;
  throw new CountersignError('refused', message);
}
