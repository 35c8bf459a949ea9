import type { Database, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { signInUrl } from '../service/links';
import type { Caller } from './actor';
import { asCurrent, requireInPerson } from './admin-act';
import { holderOf, issueCredential, live } from './credentials';
import { countTry } from './sign-in-limits';

/** A link that signs the caller in somewhere else. */
export function createLink(caller: Caller, next?: string): Promise<string> {
  return asCurrent(caller, async ({ db, actor, publicUrl }) => {
    requireInPerson(actor, 'make a sign-in link');
    return signInUrl(publicUrl, await issueCredential(db, 'link', actor.person.id), next);
  });
}

/** Spends a one-time link on a browser session or a token. */
export async function redeemLink(
  db: Database,
  code: string,
  kind: 'token' | 'session',
): Promise<string> {
  const link = await db.credential.findFirst({ where: live('link', code) });
  if (link) await countTry(db, 'linkOfAccount', link.userId);
  const secret = link && (await db.$transaction((tx) => spend(tx, code, kind)));
  if (secret) return secret;
  await countTry(db, 'badLink');
  throw new CountersignError(
    'unauthenticated',
    'This sign-in link was used already or has expired. Get a new one with: countersign link\n' +
      'If it was an invitation, ask an admin for another.',
  );
}

async function spend(
  tx: Transaction,
  code: string,
  kind: 'token' | 'session',
): Promise<string | null> {
  await lockAdminChain(tx);
  const [link] = await tx.credential.updateManyAndReturn({
    where: live('link', code),
    data: { revokedAt: new Date() },
  });
  if (!link || !(await holderOf(tx, link))) return null;
  const { userId, mintedById: invitedById } = link;
  const first = await tx.user.updateMany({
    where: { id: userId, signedInAt: null },
    data: { signedInAt: new Date(), invitedById },
  });
  if (invitedById !== null) {
    if (first.count === 0) return null;
    const content = { version: 1, user: userId, invitedBy: invitedById };
    await recordAdminAct(tx, { type: 'invitation.accepted', actor: userId, content });
  }
  return issueCredential(tx, kind, userId, { name: 'login' });
}

/** The email of whom the code invites, without spending it; `null` if it is no live invitation. */
export async function findInvitee(db: Transaction, code: string): Promise<string | null> {
  const where = { ...live('link', code), mintedById: { not: null }, user: { signedInAt: null } };
  return (await db.credential.findFirst({ where, include: { user: true } }))?.user.email ?? null;
}
