import { generateKeyPairSync } from 'node:crypto';
import { jsonLinesOf } from '@countersign/activities/audit/export-text';
import { verifyExport } from '@countersign/activities/audit/verify-export';
import { verifyReceipt } from '@countersign/activities/ledger/verify-receipt';
import { ownPath } from '@countersign/console/sign-in/destination';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { expect } from 'vitest';
import { fuzz } from './fuzz';

const key = generateKeyPairSync('ed25519').publicKey.export({ type: 'spki', format: 'pem' });
const envelope = {
  payloadType: 'application/vnd.in-toto+json',
  payload: btoa('{"subject": []}'),
  signatures: [{ keyid: 'k', sig: btoa('s'.repeat(64)) }],
};

fuzz('Receipts that nobody signed', {
  samples: [JSON.stringify(envelope)],
  read: (text) => expect(verifyReceipt(text, key)).toMatchObject({ valid: false }),
});

const start = {
  version: 1,
  installation: 'i',
  at: '2026-03-04T14:05:00.000Z',
  by: 'me',
  filter: {},
  complete: true,
  publicKey: key,
};
const records = [
  { record: 'start', ...start },
  { record: 'receipt', number: 1, envelope },
  { record: 'end' },
];

fuzz('audit exports', {
  samples: [jsonLinesOf(records, 1)],
  read: async (text) =>
    expect((await verifyExport(text.split('\n'), { key })).result).not.toBe('pass'),
  refusal: CountersignError,
  longest: 30_000,
});

fuzz('where a sign-in link leads', {
  samples: ['/gates/gate_1?project=a#diff', '/a/..//example.org', '/\\example.org'],
  read: (text) =>
    expect(new URL(ownPath(text) ?? '/', 'https://example.com').host).toBe('example.com'),
});
