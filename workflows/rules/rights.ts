import { type Person, Role } from '../protocol/primitives';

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
      Role.options.indexOf(held.role) >= Role.options.indexOf(needed.role),
  );
  if (enough) return null;
  return `You need the ${needed.role} role in the project "${project}" to ${needed.verb}. Ask an admin for it.`;
}

/** The projects in which the actor has the right; `undefined` for all of them. */
export function projectsWith(actor: Actor, right: Right): string[] | undefined {
  const projects = actor.roles
    .map((held) => held.project)
    .filter((project) => whyNot(actor, right, project) === null);
  return projects.includes(EVERY_PROJECT) ? undefined : projects;
}
