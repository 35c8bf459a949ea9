import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { UserView } from '@countersign/workflows/protocol/people';
import type { Role } from '@countersign/workflows/protocol/primitives';
import { whyNotAnyAdmin, whyNotManage } from '@countersign/workflows/rules/rights';
import { actorOf, type Caller, type Reader, type UserRow, withRoles } from './actor';
import { forbidIf, recordAbout, requireMember } from './admin-act';
import { changeRights } from './change-rights';
import { revokeCredentials } from './credentials';
import { keepAnAdmin, setGroups, setRole } from './grants';
import { membersVisibleTo, viewOfUser } from './user-view';

export async function listUsers({ db, actor }: Reader): Promise<UserView[]> {
  forbidIf(whyNotAnyAdmin(actor));
  const users = await db.user.findMany({
    where: membersVisibleTo(actor),
    include: withRoles,
    orderBy: { email: 'asc' },
  });
  return users.map((user) => viewOfUser(user, actor));
}

interface UserChange {
  email: string;
  project: string;
  /** `null` takes them out of the project. */
  role?: Role | null;
  groups?: string[];
}

export function setUser(caller: Caller, change: UserChange): Promise<UserView> {
  return changeRights(caller, async (admin) => {
    const { email, project, role, groups } = change;
    const user = await requireMember(admin, email);
    if (role !== undefined) await setRole(admin, user, project, role);
    if (role === null) refuseNoSuchRole(user, project);
    if (groups) await setGroups(admin, user, groups);
    return viewNow(admin, user);
  });
}

/** Ends every sign-in, token and link of theirs, and those that they made for others, for good. */
export function disableUser(caller: Caller, email: string): Promise<UserView> {
  return changeRights(caller, async (admin) => {
    const { db, actor } = admin;
    const user = await requireManaged(admin, email);
    if (user.disabledAt) return viewOfUser(user, actor);
    await keepAnAdmin(db, user);
    await db.user.update({ where: { id: user.id }, data: { disabledAt: new Date() } });
    await revokeCredentials(db, { OR: [{ userId: user.id }, { mintedById: user.id }] });
    await recordAbout(db, 'user.disabled', actor.person.id, user);
    return viewNow(admin, user);
  });
}

export function enableUser(caller: Caller, email: string): Promise<UserView> {
  return changeRights(caller, async (admin) => {
    const { db, actor } = admin;
    const user = await requireManaged(admin, email);
    if (!user.disabledAt) return viewOfUser(user, actor);
    await db.user.update({ where: { id: user.id }, data: { disabledAt: null } });
    await recordAbout(db, 'user.enabled', actor.person.id, user);
    return viewNow(admin, user);
  });
}

export async function requireManaged(admin: Reader, email: string): Promise<UserRow> {
  const user = await requireMember(admin, email);
  forbidIf(whyNotManage(admin.actor, actorOf(user)));
  return user;
}

/** Saying "done" would leave an admin believing that someone had lost their access. */
function refuseNoSuchRole(user: UserRow, project: string): void {
  if (user.memberships.some((held) => held.project === project)) return;
  const advice = user.mappedRoles.some((held) => held.project === project)
    ? 'Their role there comes from single sign-on: change their groups at the provider, or disable them.'
    : 'See their roles with: countersign user list';
  const message = `${user.email} was given no role in the project "${project}". ${advice}`;
  throw new CountersignError('not_found', message);
}

async function viewNow({ db, actor }: Reader, { id }: UserRow): Promise<UserView> {
  return viewOfUser(await db.user.findUniqueOrThrow({ where: { id }, include: withRoles }), actor);
}
