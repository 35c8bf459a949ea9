import { generateKeyPairSync } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import type { Database, Transaction } from '@countersign/prisma/client';
import { OWNER_EMAIL } from '@countersign/workflows/protocol/people';
import { Settings } from '@countersign/workflows/protocol/settings';
import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { keyIdInForce, keyIsElsewhere, signerInForce } from '../ledger/signing-key';
import { personOf } from '../people/actor';
import { authenticate, issueCredential } from '../people/credentials';
import type { Home } from './home';
import { newId } from './ids';
import { writePrivately } from './write-privately';

/** Gives a migrated database and a data folder whatever they lack. `fresh`: it has no Goal yet. */
export async function prepareInstallation(db: Database, home: Home): Promise<{ fresh: boolean }> {
  await mkdir(home.root, { recursive: true, mode: 0o700 });
  return db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    if (!existsSync(home.hostId)) await writePrivately(home.hostId, `${newId('host')}\n`);
    await tx.installation.createMany({ data: { id: newId('site') }, skipDuplicates: true });
    await prepareSigningKey(tx, home);
    await prepareOwner(tx, home);
    await prepareSettings(tx);
    return { fresh: (await tx.goal.findFirst({ select: { id: true } })) === null };
  });
}

async function prepareSigningKey(tx: Transaction, home: Home): Promise<void> {
  const known = await keyIdInForce(tx);
  if (!known && !existsSync(home.signingKey)) {
    const { privateKey } = generateKeyPairSync('ed25519');
    const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
    await writePrivately(home.signingKey, pem);
  }
  if (!existsSync(home.signingKey)) throw keyIsElsewhere(home.signingKey);
  const signer = await signerInForce(tx, home.signingKey);
  if (known) return;
  const key = { id: signer.keyId, publicPem: signer.publicPem };
  await tx.signingKey.create({ data: key });
  await recordAdminAct(tx, {
    type: 'key.created',
    actor: 'system',
    content: { version: 1, ...key },
  });
}

/** Whoever can read the data folder is its owner, so a lost token is simply made again. */
async function prepareOwner(tx: Transaction, home: Home): Promise<void> {
  const owner = await tx.user.findUnique({ where: { email: OWNER_EMAIL } });
  const ownerId = owner?.id ?? (await createOwner(tx));
  // The owner has a way in already, so nobody may be handed an invitation in their name.
  await tx.user.updateMany({
    where: { id: ownerId, signedInAt: null },
    data: { signedInAt: new Date() },
  });
  const token = await readFile(home.ownerToken, 'utf8').catch(() => '');
  if (await authenticate(tx, 'token', token.trim())) return;
  const fresh = await issueCredential(tx, 'token', ownerId, { name: 'data folder' });
  await writePrivately(home.ownerToken, `${fresh}\n`);
}

/** One person alone has nobody else to approve their Goals. */
async function prepareSettings(tx: Transaction): Promise<void> {
  if (await tx.definition.findFirst({ where: { kind: 'settings' } })) return;
  const content = Settings.parse({ kind: 'settings', selfApproval: true });
  const digest = await recordAdminAct(tx, { type: 'definition.applied', actor: 'system', content });
  const { project, kind, name } = content;
  await tx.definition.create({ data: { project, kind, name, digest } });
}

async function createOwner(tx: Transaction): Promise<string> {
  const membership = { project: EVERY_PROJECT, role: 'admin' };
  const user = await tx.user.create({
    data: {
      id: newId('user'),
      email: OWNER_EMAIL,
      name: loginName(),
      memberships: { create: membership },
    },
  });
  const content = { version: 1, person: personOf(user), ...membership };
  await recordAdminAct(tx, { type: 'user.added', actor: 'system', content });
  return user.id;
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container's user often has no entry in the password file.
    return 'owner';
  }
}
