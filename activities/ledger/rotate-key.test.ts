import { generateKeyPairSync } from 'node:crypto';
import { copyFile, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exportedLines, problemsIn } from '@countersign/test/harness/audit';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { expect, it, onTestFinished } from 'vitest';
import { signCheckpoint } from '../audit/checkpoint';
import { verifyExport } from '../audit/verify-export';
import { verifyLive } from '../audit/verify-live';
import { closeRun } from '../goals/close-run';
import { requireSignature, signPack } from '../packs/mcp/stored-packs';
import { homeAt } from '../service/home';
import { prepareInstallation } from '../service/installation';
import { digestOfBytes } from './digest';
import { rotateKey } from './rotate-key';
import { readPublicKey } from './show-receipt';
import { loadSigner, readKeyFile, signerInForce, signerOf } from './signing-key';
import { verifyReceipt } from './verify-receipt';

async function installation() {
  const { db, drop } = await freshDatabase();
  const home = homeAt(await mkdtemp(join(tmpdir(), 'countersign-keys-')));
  onTestFinished(() => rm(home.root, { recursive: true }).then(drop));
  await prepareInstallation(db, home);
  const signer = await loadSigner(home.signingKey);
  async function closeGoal(by = signer) {
    const { goalId, dependencies } = await goalAtGate(db);
    const ending = { outcome: 'cancelled', reason: 'Enough.' };
    await closeRun({ ...dependencies, signer: by }, { goalId, run: 0, ending });
    await signCheckpoint(db, signer);
    return (await db.receipt.findFirst({ where: { goalId } })).envelope;
  }
  const owner = await callerWith(db, 'admin', '*');
  return { db, home, path: home.signingKey, signer, closeGoal, owner };
}

it('keeps old Receipts, packs and the ledger verifiable, from any of the keys', async () => {
  const { db, path, signer, closeGoal, owner } = await installation();
  const pack = { pack: { name: 'old' }, signed: signPack(signer, digestOfBytes('tools')) };
  const [receipts, keys] = [[await closeGoal()], [signer.publicPem]];
  for (const lastReceipt of [1, 2]) {
    expect(await rotateKey(db, path)).toMatchObject({ lastReceipt });
    keys.push((await signer.inForce(db)).publicPem);
    receipts.push(await closeGoal());
  }

  const all = await readPublicKey(db);
  expect(all).toBe(keys.toReversed().join(''));
  for (const [index, receipt] of receipts.entries()) {
    expect(verifyReceipt(receipt, all).valid).toBe(true);
    expect(keys.map((key) => verifyReceipt(receipt, key).valid).indexOf(true)).toBe(index);
  }
  for (const key of [...keys, all]) {
    expect((await verifyLive(owner, { key })).result).toBe('pass');
    expect((await verifyExport(await exportedLines(owner), { key })).result).toBe('pass');
  }
  const { privateKeys, publicKeys } = await readKeyFile(path);
  expect([privateKeys.length, publicKeys.length]).toEqual([1, 3]);
  expect(() => requireSignature(publicKeys, pack)).not.toThrow();
  expect(() => requireSignature(publicKeys.slice(0, 2), pack)).toThrow('signature');
});

it('fails a Receipt that a retired key signed after its handover', async () => {
  const { db, path, closeGoal, owner } = await installation();
  const [leaked] = (await readKeyFile(path)).privateKeys;
  await rotateKey(db, path);
  await closeGoal(signerOf(leaked));

  expect(problemsIn(await verifyLive(owner, {}))).toContain('Receipt 1: It carries no signature');
});

it('fails a key that was added with no handover', async () => {
  const { db, signer, closeGoal, owner } = await installation();
  await closeGoal();
  const { keyId: id, publicPem } = signerOf(generateKeyPairSync('ed25519').privateKey);
  await db.signingKey.create({ data: { id, publicPem } });

  const report = await verifyLive(owner, { key: signer.publicPem });
  expect(problemsIn(report)).toBe(`No handover in the ledger leads to the key ${id}.`);
});

it('has a worker with the old file wait, and go on once the new one is copied', async () => {
  const { db, path, closeGoal } = await installation();
  await copyFile(path, `${path}.other`);
  const other = await loadSigner(`${path}.other`);
  const { to } = await rotateKey(db, path);

  await expect(closeGoal(other)).rejects.toMatchObject({ code: 'unavailable' });
  await copyFile(path, `${path}.other`);
  expect(JSON.parse(await closeGoal(other)).signatures).toMatchObject([{ keyid: to }]);
});

it('leaves the old key in force if the database does not take the handover', async () => {
  const { db, home, path, signer } = await installation();
  await db.$executeRaw`ALTER TABLE "SigningKey" ADD CONSTRAINT no_more CHECK (false) NOT VALID`;
  const before = await readFile(path, 'utf8');

  await expect(rotateKey(db, path)).rejects.toThrow('no_more');
  expect(await readFile(path, 'utf8')).toContain(before);
  await prepareInstallation(db, home);
  expect((await signerInForce(db, path)).keyId).toBe(signer.keyId);
});
