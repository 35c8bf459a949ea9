import type { Database, Prisma, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Person, Role } from '@countersign/workflows/protocol/primitives';
import { type Actor, EVERY_PROJECT, type Right, whyNot } from '@countersign/workflows/rules/rights';

/** What every use case that a person calls starts from. */
export interface Caller {
  db: Database;
  actor: Actor;
  /** Where the console is, for links. */
  publicUrl: string;
}

/** A caller who only reads, and so may be inside a transaction. */
export type Reader = Omit<Caller, 'db'> & { db: Transaction };

/** Reads all of one moment, so that a page never shows half of a change. */
export function inSnapshot<T>(caller: Caller, read: (reader: Reader) => Promise<T>): Promise<T> {
  return caller.db.$transaction((db) => read({ ...caller, db }), {
    isolationLevel: 'RepeatableRead',
  });
}

export const withRoles = { memberships: true, mappedRoles: true } as const;

export type UserRow = Prisma.UserGetPayload<{ include: typeof withRoles }>;

export function personOf(
  user: Pick<UserRow, 'id' | 'email' | 'name' | 'groups' | 'mappedGroups'>,
): Person {
  const groups = [...new Set([...user.groups, ...user.mappedGroups])].sort();
  return { id: user.id, email: user.email, name: user.name, groups };
}

/** What the user holds, whether or not they are disabled. */
export function actorOf(user: UserRow): Actor {
  const held = [...user.memberships, ...user.mappedRoles];
  return {
    person: personOf(user),
    roles: held.map(({ project, role }) => ({ project, role: Role.parse(role) })),
  };
}

/** A user with the rights that they have now; `null` if they are disabled or unknown. */
export async function findActor(db: Transaction, userId: string): Promise<Actor | null> {
  const user = await db.user.findUnique({ where: { id: userId }, include: withRoles });
  return user && !user.disabledAt ? actorOf(user) : null;
}

export async function findActorByEmail(db: Transaction, email: string): Promise<Actor | null> {
  const where = { email: email.trim().toLowerCase() };
  const user = await db.user.findUnique({ where, include: withRoles });
  return user && !user.disabledAt ? actorOf(user) : null;
}

/** The enabled users with any role in the project. */
export async function listActors(db: Transaction, project: string): Promise<Actor[]> {
  const users = await db.user.findMany({
    where: { disabledAt: null, ...membersOf([project, EVERY_PROJECT]) },
    include: withRoles,
    orderBy: { email: 'asc' },
  });
  return users.map(actorOf);
}

export function membersOf(projects: string[]): Prisma.UserWhereInput {
  const there = { some: { project: { in: projects } } };
  return { OR: [{ memberships: there }, { mappedRoles: there }] };
}

export function requireRight(actor: Actor, right: Right, project: string): void {
  const reason = whyNot(actor, right, project);
  if (reason) throw new CountersignError('forbidden', reason);
}
