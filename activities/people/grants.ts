import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { OWNER_EMAIL } from '@countersign/workflows/protocol/people';
import type { Role } from '@countersign/workflows/protocol/primitives';
import { EVERY_PROJECT, whyNot } from '@countersign/workflows/rules/rights';
import { type Reader, requireRight, type UserRow } from './actor';
import { recordAbout } from './admin-act';
import { requireProject } from './projects';

// The roles and groups that admins give by hand. Call these inside `asCurrent`.

/** `null` takes the user out of the project. */
export async function setRole(
  { db, actor }: Reader,
  user: UserRow,
  project: string,
  role: Role | null,
): Promise<void> {
  requireRight(actor, 'administer', project);
  const before = user.memberships.find((held) => held.project === project)?.role ?? null;
  if (before === role) return;
  if (project === EVERY_PROJECT) await keepAnAdmin(db, user);
  await db.membership.deleteMany({ where: { userId: user.id, project } });
  if (role) {
    await requireProject(db, project, actor.person.id);
    await db.membership.create({ data: { userId: user.id, project, role } });
  }
  await recordAbout(db, 'user.role_changed', actor.person.id, user, { project, before, role });
}

export async function setGroups(
  { db, actor }: Reader,
  user: UserRow,
  wanted: string[],
): Promise<void> {
  const groups = [...new Set(wanted)].sort();
  if (groups.join() === user.groups.join()) return;
  if (whyNot(actor, 'administer', EVERY_PROJECT)) {
    throw new CountersignError(
      'forbidden',
      'A group counts in every project, so only an admin of every project may change who is in it. Ask one.',
    );
  }
  await db.user.update({ where: { id: user.id }, data: { groups } });
  const change = { before: user.groups, groups };
  await recordAbout(db, 'user.groups_changed', actor.person.id, user, change);
}

/** Call before disabling or demoting. A mapped role does not count: the provider can take it away. */
export async function keepAnAdmin(db: Transaction, user: UserRow): Promise<void> {
  if (user.email === OWNER_EMAIL) {
    throw new CountersignError(
      'refused',
      `${OWNER_EMAIL} is whoever can read the data folder, and stays an admin of every project. ` +
        'To shut someone out, take away their access to that folder and revoke its token.',
    );
  }
  const admins = await db.membership.findMany({
    where: { project: EVERY_PROJECT, role: 'admin', user: { disabledAt: null } },
    take: 2,
  });
  if (admins.length !== 1 || admins[0]?.userId !== user.id) return;
  const message = `${user.email} is the last admin of every project. Make someone else one first.`;
  throw new CountersignError('refused', message);
}
