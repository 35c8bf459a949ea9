import { generateKeyPairSync, type KeyObject } from 'node:crypto';
import type { Database, Transaction } from '@countersign/prisma/client';
import {
  HANDOVER_EVENT,
  HANDOVER_PREDICATE_TYPE,
  type Handover,
  type HandoverStatement,
} from '@countersign/workflows/protocol/handover';
import { STATEMENT_TYPE } from '@countersign/workflows/protocol/receipt';
import { lockCheckpoints } from '../audit/checkpoint';
import { writePrivately } from '../service/write-privately';
import { lockAdminChain, recordAdminAct } from './chain';
import { canonicalJson } from './digest';
import { lockReceipts } from './issue-receipt';
import {
  keyIdOf,
  publicPemOf,
  readKeyFile,
  type Signer,
  signerInForce,
  signerOf,
} from './signing-key';

/**
 * Makes a new key, and has the old and the new one sign the handover. The file holds both until
 * the database has committed, so a crash at any point leaves it with the key that is in force.
 */
export async function rotateKey(db: Database, path: string): Promise<Handover> {
  const { privateKey } = generateKeyPairSync('ed25519');
  const next = signerOf(privateKey);
  const handover = await db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    await lockReceipts(tx);
    await lockCheckpoints(tx);
    const last = await signerInForce(tx, path);
    const { privateKeys, publicKeys } = await readKeyFile(path);
    await writeKeyFile(path, [privateKey, ...privateKeys], publicKeys);
    return recordHandover(tx, last, next);
  });
  await db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    // A rotation that came between will drop the old keys itself.
    if ((await signerInForce(tx, path)).keyId !== next.keyId) return;
    await writeKeyFile(path, [privateKey], (await readKeyFile(path)).publicKeys);
  });
  return handover;
}

async function recordHandover(tx: Transaction, last: Signer, next: Signer): Promise<Handover> {
  const predicate: Handover = {
    version: 1,
    installation: (await tx.installation.findFirstOrThrow()).id,
    from: last.keyId,
    to: next.keyId,
    lastReceipt: (await tx.receipt.aggregate({ _max: { number: true } }))._max.number ?? 0,
  };
  const statement: HandoverStatement = {
    _type: STATEMENT_TYPE,
    subject: [{ name: 'key', digest: { sha256: next.keyId.replace('sha256:', '') } }],
    predicateType: HANDOVER_PREDICATE_TYPE,
    predicate,
  };
  const payload = Buffer.from(canonicalJson(statement));
  const signatures = [last, next].flatMap((signer) => signer.seal(payload).signatures);
  const envelope = { ...next.seal(payload), signatures };
  const key = { id: next.keyId, publicPem: next.publicPem };
  // The newest is in force, whatever this machine's clock says.
  const before = await tx.signingKey.findUniqueOrThrow({ where: { id: last.keyId } });
  const createdAt = new Date(Math.max(Date.now(), before.createdAt.getTime() + 1));
  await tx.signingKey.create({ data: { ...key, createdAt } });
  const content = { version: 1, ...key, envelope };
  await recordAdminAct(tx, { type: HANDOVER_EVENT, actor: 'system', content });
  return predicate;
}

function writeKeyFile(path: string, secret: KeyObject[], known: KeyObject[]): Promise<void> {
  const held = new Set(secret.map((key) => signerOf(key).keyId));
  const blocks = [
    ...secret.map((key) => key.export({ type: 'pkcs8', format: 'pem' })),
    ...known.filter((key) => !held.has(keyIdOf(key))).map(publicPemOf),
  ];
  return writePrivately(path, blocks.join(''));
}
