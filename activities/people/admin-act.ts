import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import {
  type Actor,
  projectsWith,
  whyNotAnyAdmin,
  whyNotInPerson,
} from '@countersign/workflows/rules/rights';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { type Caller, findActor, type Reader, type UserRow, withRoles } from './actor';
import { membersVisibleTo } from './user-view';

/**
 * Changes to people take turns, and each is judged by the rights that its caller has once it is
 * their turn. So two admins cannot remove each other, and nothing is minted while disabling.
 */
export function asCurrent<T>(caller: Caller, act: (current: Reader) => Promise<T>): Promise<T> {
  return caller.db.$transaction(async (db) => {
    await lockAdminChain(db);
    const actor = await findActor(db, caller.actor.person.id);
    if (!actor) throw new CountersignError('unauthenticated', disabledMessage);
    return act({ ...caller, db, actor: { ...actor, borrowed: caller.actor.borrowed } });
  });
}

export const disabledMessage = 'Your account is disabled. Ask an admin to enable it.';

export function forbidIf(reason: string | null): void {
  if (reason) throw new CountersignError('forbidden', reason);
}

export function requireInPerson(actor: Actor, verb: string): void {
  forbidIf(whyNotInPerson(actor, verb));
}

/** To an admin of some projects, someone outside them is as good as unknown. */
export async function requireMember({ db, actor }: Reader, email: string): Promise<UserRow> {
  forbidIf(whyNotAnyAdmin(actor));
  const where = { email, ...membersVisibleTo(actor) };
  const user = await db.user.findFirst({ where, include: withRoles });
  if (user) return user;
  const among = projectsWith(actor, 'administer') ? ' in your projects' : '';
  const message = `There is no ${email}${among}. See who there is with: countersign user list`;
  throw new CountersignError('not_found', message);
}

export async function recordAbout(
  db: Transaction,
  type: string,
  actorId: string,
  user: { id: string; email: string },
  details: object = {},
): Promise<void> {
  const content = { version: 1, user: user.id, email: user.email, ...details };
  await recordAdminAct(db, { type, actor: actorId, content });
}
