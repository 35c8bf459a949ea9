import type { Prisma, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { NewToken, TokenView } from '@countersign/workflows/protocol/people';
import { type Actor, whyNotAnyAdmin, whyNotManage } from '@countersign/workflows/rules/rights';
import { actorOf, type Caller, type Reader, type UserRow, withRoles } from './actor';
import { asCurrent, forbidIf, recordAbout, requireInPerson } from './admin-act';
import { issueCredential, live, revokeCredentials } from './credentials';
import { requireManaged } from './users';

const withUser = { user: { include: withRoles } } as const;

type TokenRow = Prisma.CredentialGetPayload<{ include: typeof withUser }>;

interface Wanted {
  /** Someone else's email. Their token acts as them, but cannot vote. */
  user?: string;
  name?: string;
  lifetimeMs?: number;
}

export function createToken(caller: Caller, { user: email, ...terms }: Wanted): Promise<NewToken> {
  return asCurrent(caller, async (current) => {
    const { db, actor } = current;
    requireInPerson(actor, 'make another token');
    const isOwn = email === undefined || email === actor.person.email;
    const user = isOwn ? actor.person : await requireEnabled(current, email);
    const mintedById = isOwn ? null : actor.person.id;
    const token = await issueCredential(db, 'token', user.id, { ...terms, mintedById });
    const row = await db.credential.findFirstOrThrow({
      where: live('token', token),
      include: withUser,
    });
    const details = { id: row.id, name: row.name, borrowed: !isOwn };
    await recordAbout(db, 'token.created', actor.person.id, user, details);
    return { ...viewOf(row, await mintersOf(db, [row])), token };
  });
}

/** One's own live tokens; with `all`, also those of everyone whom one may manage. */
export async function listTokens({ db, actor }: Reader, all: boolean): Promise<TokenView[]> {
  if (all) forbidIf(whyNotAnyAdmin(actor));
  const rows = await db.credential.findMany({
    where: { ...live('token'), userId: all ? undefined : actor.person.id },
    include: withUser,
    orderBy: { createdAt: 'desc' },
  });
  const minters = await mintersOf(db, rows);
  return rows.filter((row) => answersFor(actor, row)).map((row) => viewOf(row, minters));
}

export function revokeToken(caller: Caller, id: string): Promise<TokenView> {
  return asCurrent(caller, async ({ db, actor }) => {
    const where = { ...live('token'), id };
    const row = await db.credential.findFirst({ where, include: withUser });
    if (!row || !answersFor(actor, row)) {
      const message = `There is no live token "${id}" that you may revoke. See yours with: countersign token list`;
      throw new CountersignError('not_found', message);
    }
    await revokeCredentials(db, { id });
    await recordAbout(db, 'token.revoked', actor.person.id, row.user, { id, name: row.name });
    return viewOf(row, await mintersOf(db, [row]));
  });
}

function answersFor(actor: Actor, { userId, mintedById, user }: TokenRow): boolean {
  const isTheirs = [userId, mintedById].includes(actor.person.id);
  return isTheirs || whyNotManage(actor, actorOf(user)) === null;
}

async function requireEnabled(admin: Reader, email: string): Promise<UserRow> {
  const user = await requireManaged(admin, email);
  if (!user.disabledAt) return user;
  throw new CountersignError('refused', `${email} is disabled. Enable them before making a token.`);
}

async function mintersOf(db: Transaction, rows: TokenRow[]): Promise<Map<string | null, string>> {
  const ids = rows.flatMap((row) => row.mintedById ?? []);
  const users = await db.user.findMany({ where: { id: { in: ids } } });
  return new Map(users.map((user) => [user.id, user.email]));
}

function viewOf(row: TokenRow, minters: Map<string | null, string>): TokenView {
  return {
    id: row.id,
    name: row.name,
    user: row.user.email,
    mintedBy: minters.get(row.mintedById) ?? null,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
  };
}
