import type { Prisma } from '@countersign/prisma/client';
import type { HeldRole, UserView } from '@countersign/workflows/protocol/people';
import { Role } from '@countersign/workflows/protocol/primitives';
import {
  type Actor,
  EVERY_PROJECT,
  projectsWith,
  whyNot,
  whyNotManage,
} from '@countersign/workflows/rules/rights';
import { actorOf, membersOf, type UserRow } from './actor';

export function membersVisibleTo(admin: Actor): Prisma.UserWhereInput {
  const projects = projectsWith(admin, 'administer');
  return projects ? membersOf([...projects, EVERY_PROJECT]) : {};
}

/** A user as this admin sees them: with no word of projects that are not the admin's own. */
export function viewOfUser(user: UserRow, admin: Actor): UserView {
  const visible = (held: UserRow['memberships']): HeldRole[] =>
    held
      .filter(({ project }) => project === EVERY_PROJECT || !whyNot(admin, 'administer', project))
      .map(({ project, role }) => ({ project, role: Role.parse(role) }))
      .sort((a, b) => a.project.localeCompare(b.project));
  const enabledStatus = user.signedInAt ? 'active' : 'invited';
  return {
    id: user.id,
    email: user.email,
    name: user.name,
    status: user.disabledAt ? 'disabled' : enabledStatus,
    roles: visible(user.memberships),
    groups: user.groups,
    mapped: { roles: visible(user.mappedRoles), groups: user.mappedGroups },
    manageable: whyNotManage(admin, actorOf(user)) === null,
  };
}
