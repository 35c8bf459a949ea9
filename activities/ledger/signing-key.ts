import { createPrivateKey, createPublicKey, type KeyObject, sign } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Envelope, PAYLOAD_TYPE } from '@countersign/workflows/protocol/receipt';
import { digestOfBytes } from './digest';

export interface Signer {
  keyId: string;
  publicPem: string;
  seal(payload: Buffer): Envelope;
}

/** The digest of the public key's DER form. */
export function keyIdOf(publicKey: KeyObject): string {
  return digestOfBytes(publicKey.export({ type: 'spki', format: 'der' }));
}

/** DSSE's pre-authentication encoding: the bytes that are really signed. */
export function signedBytes(payload: Buffer): Buffer {
  const header = `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `;
  return Buffer.concat([Buffer.from(header), payload]);
}

export function signerOf(privateKey: KeyObject): Signer {
  const publicKey = createPublicKey(privateKey);
  const keyId = keyIdOf(publicKey);
  return {
    keyId,
    publicPem: publicKey.export({ type: 'spki', format: 'pem' }).toString(),
    seal: (payload) => ({
      payloadType: PAYLOAD_TYPE,
      payload: payload.toString('base64'),
      signatures: [
        { keyid: keyId, sig: sign(null, signedBytes(payload), privateKey).toString('base64') },
      ],
    }),
  };
}

export async function loadSigner(path: string): Promise<Signer> {
  try {
    return signerOf(createPrivateKey(await readFile(path)));
  } catch (cause) {
    throw new CountersignError(
      'refused',
      `The key that signs Receipts, ${path}, is missing or damaged. Restore it from a backup.`,
      { cause },
    );
  }
}
