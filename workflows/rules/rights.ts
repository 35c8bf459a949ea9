import type { Person, Role } from '../protocol/primitives';
import { OWNER_EMAIL, ROLES } from '../protocol/roles';

/** A role in this project holds in every project. */
export const EVERY_PROJECT = '*';

export interface Actor {
  person: Person;
  roles: { project: string; role: Role }[];
  /** Someone else minted the credential, so it acts as its user in all but voting. */
  borrowed?: boolean;
}

const rights = {
  read: { role: 'viewer', verb: 'read' },
  operate: { role: 'operator', verb: 'submit, cancel or revert Goals' },
  vote: { role: 'approver', verb: 'vote' },
  administer: { role: 'admin', verb: 'do this' },
} as const satisfies Record<string, { role: Role; verb: string }>;

export type Right = keyof typeof rights;

/** Why the actor lacks the right in that project; `null` if they have it. */
export function whyNot(actor: Actor, right: Right, project: string): string | null {
  const needed = rights[right];
  const enough = actor.roles.some(
    (held) =>
      (held.project === project || held.project === EVERY_PROJECT) &&
      ROLES.indexOf(held.role) >= ROLES.indexOf(needed.role),
  );
  if (!enough) {
    const where = project === EVERY_PROJECT ? 'every project' : `the project "${project}"`;
    return `You need the ${needed.role} role in ${where} to ${needed.verb}. Ask an admin for it.`;
  }
  return right === 'vote' ? whyNotInPerson(actor, 'vote') : null;
}

/** Voting, and making any credential that could vote, take a credential of one's own. */
export function whyNotInPerson(actor: Actor, verb: string): string | null {
  if (!actor.borrowed) return null;
  return `Somebody else made this token for ${actor.person.email}, so it cannot ${verb}. Sign in yourself, or use a token of your own.`;
}

/**
 * Why the actor may not invite, disable or hold a token for someone; `null` if they may.
 * An admin of some projects may do so only where that reaches nothing beyond their own rights.
 */
export function whyNotManage(actor: Actor, other: Actor): string | null {
  const projects = projectsWith(actor, 'administer');
  if (projects === undefined) return null;
  const isWithin =
    other.roles.length > 0 &&
    other.roles.every((held) => projects.includes(held.project)) &&
    other.person.groups.every((group) => actor.person.groups.includes(group));
  if (isWithin) return null;
  return `${other.person.email} is not wholly within the projects and groups that you administer. Ask an admin of every project.`;
}

/** Why the actor is an admin nowhere; `null` if they are one somewhere. */
export function whyNotAnyAdmin(actor: Actor): string | null {
  if (projectsWith(actor, 'administer')?.length !== 0) return null;
  return 'You need the admin role in a project to do this. Ask an admin for it.';
}

/** The projects in which the actor has the right; `undefined` for all of them. */
export function projectsWith(actor: Actor, right: Right): string[] | undefined {
  const projects = actor.roles
    .map((held) => held.project)
    .filter((project) => whyNot(actor, right, project) === null);
  return projects.includes(EVERY_PROJECT) ? undefined : projects;
}

/** A reset yields a link that can vote, so only the owner, who holds the database anyway, may ask. */
export function whyNotReset(actor: Actor, email: string): string | null {
  if (email === OWNER_EMAIL) return 'The owner gets back in with the next `countersign up`.';
  if (actor.person.email === OWNER_EMAIL) return whyNotInPerson(actor, 'reset a sign-in');
  return `Only ${OWNER_EMAIL} can reset a sign-in. Ask whoever runs the service.`;
}
