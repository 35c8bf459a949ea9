import { createPublicKey, generateKeyPairSync, verify } from 'node:crypto';
import type { Database } from '@countersign/prisma/client';
import { freshDatabase } from '@countersign/test/harness/database';
import { goalAtGate, signer } from '@countersign/test/harness/goal-at-gate';
import { beforeAll, expect, it } from 'vitest';
import { closeRun } from '../goals/close-run';
import { signerOf } from './signing-key';
import { verifyReceipt } from './verify-receipt';

let db: Database;
beforeAll(async () => {
  const database = await freshDatabase();
  db = database.db;
  return database.drop;
});

async function signedReceipt() {
  const goal = await goalAtGate(db);
  const { goalId } = goal;
  await goal.vote('reject');
  const close = () => closeRun(goal.dependencies, { goalId, run: 0, ending: null });
  await Promise.all([close(), close()]);
  const receipts = await db.receipt.findMany({ where: { goalId } });
  expect(receipts).toHaveLength(1);
  return receipts[0].envelope;
}

it('is an in-toto Statement in a DSSE envelope, which plain Ed25519 verifies', async () => {
  const { payloadType, payload, signatures } = JSON.parse(await signedReceipt());
  const body = Buffer.from(payload, 'base64');
  const signed = Buffer.from(`DSSEv1 28 application/vnd.in-toto+json ${body.length} ${body}`);

  expect(payloadType).toBe('application/vnd.in-toto+json');
  expect(
    verify(
      null,
      signed,
      createPublicKey(signer.publicPem),
      Buffer.from(signatures[0].sig, 'base64'),
    ),
  ).toBe(true);
  expect(JSON.parse(body.toString())).toMatchObject({
    _type: 'https://in-toto.io/Statement/v1',
    predicate: { outcome: 'rejected' },
  });
});

it('does not verify with any one byte changed', async () => {
  const envelope = await signedReceipt();
  expect(verifyReceipt(envelope, signer.publicPem).valid).toBe(true);

  // Every byte of the envelope's own fields and of the payload's two ends, and a spread of the rest.
  for (let at = 0; at < envelope.length; at += at < 100 || at > envelope.length - 300 ? 1 : 29) {
    const altered = Buffer.from(envelope);
    altered[at] ^= 1;
    expect(verifyReceipt(altered.toString(), signer.publicPem).valid, `byte ${at}`).toBe(false);
  }
});

it('does not verify with another key, or with a link taken out of its chain', async () => {
  const envelope = await signedReceipt();
  const other = signerOf(generateKeyPairSync('ed25519').privateKey);
  const statement = JSON.parse(Buffer.from(JSON.parse(envelope).payload, 'base64').toString());
  statement.predicate.ledger.links.splice(1, 1);
  const resealed = JSON.stringify(signer.seal(Buffer.from(JSON.stringify(statement))));

  expect(verifyReceipt(envelope, other.publicPem).problem).toContain('no signature by this key');
  expect(verifyReceipt(resealed, signer.publicPem).problem).toContain('chain');
  expect(() => verifyReceipt(envelope, 'not a key')).toThrow('countersign receipt key');
});

it('is numbered with no gap when Goals close at once', async () => {
  await Promise.all([signedReceipt(), signedReceipt(), signedReceipt()]);
  const rows = await db.receipt.findMany({ orderBy: { number: 'asc' } });

  for (const [index, row] of rows.entries()) {
    expect(verifyReceipt(row.envelope, signer.publicPem).receipt).toMatchObject({
      number: index + 1,
      previous: rows[index - 1]?.digest ?? null,
    });
  }
});
