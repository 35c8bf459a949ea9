import { randomBytes } from 'node:crypto';
import type { Prisma, Transaction } from '@countersign/prisma/client';
import { channels } from '@countersign/prisma/listen';
import { type Actor, whyNotManage } from '@countersign/workflows/rules/rights';
import { digestOfBytes } from '../ledger/digest';
import { newId } from '../service/ids';
import { findActor } from './actor';

export type CredentialKind = 'token' | 'session' | 'link';

export const lifetimeMs = { token: null, session: 30 * 86_400_000, link: 86_400_000 } as const;

interface Terms {
  name?: string;
  /** Who made it, if not its user. */
  mintedById?: string | null;
  lifetimeMs?: number;
}

/** Answers the secret, which cannot be read again: only its hash is kept. */
export async function issueCredential(
  db: Transaction,
  kind: CredentialKind,
  userId: string,
  { name, mintedById, ...terms }: Terms = {},
): Promise<string> {
  const secret = `cs_${kind}_${randomBytes(32).toString('base64url')}`;
  const lifetime = terms.lifetimeMs ?? lifetimeMs[kind];
  await db.credential.create({
    data: {
      id: newId(kind),
      kind,
      name,
      userId,
      mintedById,
      hash: digestOfBytes(secret),
      expiresAt: lifetime === null ? null : new Date(Date.now() + lifetime),
    },
  });
  return secret;
}

export async function authenticate(
  db: Transaction,
  kind: 'token' | 'session',
  secret: string,
): Promise<Actor | null> {
  const credential = await db.credential.findFirst({ where: live(kind, secret) });
  return credential && holderOf(db, credential);
}

/**
 * What somebody else made works only while they could make it again. Otherwise its maker would
 * gain whatever its user is given later, and keep it after being disabled.
 */
export async function holderOf(
  db: Transaction,
  { userId, mintedById }: { userId: string; mintedById: string | null },
): Promise<Actor | null> {
  const actor = await findActor(db, userId);
  if (!actor || mintedById === null) return actor;
  const minter = await findActor(db, mintedById);
  if (!minter || whyNotManage(minter, actor) !== null) return null;
  return { ...actor, person: { ...actor.person, mintedById }, borrowed: true };
}

export function endSession(db: Transaction, secret: string): Promise<void> {
  return revokeCredentials(db, live('session', secret));
}

export async function revokeCredentials(
  db: Transaction,
  where: Prisma.CredentialWhereInput,
): Promise<void> {
  await db.credential.updateMany({
    where: { ...where, revokedAt: null },
    data: { revokedAt: new Date() },
  });
  await recheckStreams(db);
}

/** Every open event stream checks its credential when it hears that anything may have changed. */
export async function recheckStreams(db: Transaction): Promise<void> {
  await db.$executeRaw`SELECT pg_notify(${channels.goal}, '*')`;
}

export function live(kind: CredentialKind, secret?: string): Prisma.CredentialWhereInput {
  return {
    kind,
    hash: secret === undefined ? undefined : digestOfBytes(secret),
    revokedAt: null,
    OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }],
  };
}
