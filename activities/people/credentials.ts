import { randomBytes } from 'node:crypto';
import type { Database, Prisma, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Actor } from '@countersign/workflows/rules/rights';
import { digestOfBytes } from '../ledger/digest';
import { newId } from '../service/ids';
import { findActor } from './actor';

export type CredentialKind = 'token' | 'session' | 'link';

export const lifetimeMs = { token: null, session: 30 * 86_400_000, link: 86_400_000 } as const;

/** Answers the secret, which cannot be read again: only its hash is kept. */
export async function issueCredential(
  db: Transaction,
  kind: CredentialKind,
  userId: string,
): Promise<string> {
  const secret = `cs_${kind}_${randomBytes(32).toString('base64url')}`;
  const lifetime = lifetimeMs[kind];
  await db.credential.create({
    data: {
      id: newId(kind),
      kind,
      userId,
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
  return credential && findActor(db, credential.userId);
}

/** Spends a one-time link on a browser session or a token. */
export function redeemLink(db: Database, code: string, kind: 'token' | 'session'): Promise<string> {
  return db.$transaction(async (tx) => {
    const [link] = await tx.credential.updateManyAndReturn({
      where: live('link', code),
      data: { revokedAt: new Date() },
    });
    if (link && (await findActor(tx, link.userId))) return issueCredential(tx, kind, link.userId);
    throw new CountersignError(
      'unauthenticated',
      'This sign-in link was used already or has expired. Get a new one with: countersign link',
    );
  });
}

export async function endSession(db: Transaction, secret: string): Promise<void> {
  await db.credential.updateMany({
    where: live('session', secret),
    data: { revokedAt: new Date() },
  });
}

function live(kind: CredentialKind, secret: string): Prisma.CredentialWhereInput {
  return {
    kind,
    hash: digestOfBytes(secret),
    revokedAt: null,
    OR: [{ expiresAt: null }, { expiresAt: { gt: new Date() } }],
  };
}
