import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Person, Role } from '@countersign/workflows/protocol/primitives';
import { type Actor, type Right, whyNot } from '@countersign/workflows/rules/rights';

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
