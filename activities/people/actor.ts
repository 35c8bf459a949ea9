import type { Database, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Person, Role } from '@countersign/workflows/protocol/primitives';
import { type Actor, type Right, whyNot } from '@countersign/workflows/rules/rights';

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

export function personOf(user: { id: string; email: string; name: string }): Person {
  return { id: user.id, email: user.email, name: user.name, groups: [] };
}

/** A user with the rights that they have now; `null` if they are disabled or unknown. */
export async function findActor(db: Transaction, userId: string): Promise<Actor | null> {
  const user = await db.user.findUnique({ where: { id: userId }, include: { memberships: true } });
  if (!user || user.disabledAt) return null;
  return {
    person: personOf(user),
    roles: user.memberships.map(({ project, role }) => ({ project, role: Role.parse(role) })),
  };
}

export function requireRight(actor: Actor, right: Right, project: string): void {
  const reason = whyNot(actor, right, project);
  if (reason) throw new CountersignError('forbidden', reason);
}
