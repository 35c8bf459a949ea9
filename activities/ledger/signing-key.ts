import { createPrivateKey, createPublicKey, type KeyObject, sign } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type Envelope, PAYLOAD_TYPE } from '@countersign/workflows/protocol/receipt';
import { digestOfBytes } from './digest';

export interface Signer {
  keyId: string;
  publicPem: string;
  seal(payload: Buffer): Envelope;
  /** Itself, or the one that a rotation has put in its place. Ask under the lock of what is signed. */
  inForce(db: Transaction): Promise<Signer>;
}

/** The digest of the public key's DER form. */
export function keyIdOf(publicKey: KeyObject): string {
  return digestOfBytes(publicKey.export({ type: 'spki', format: 'der' }));
}

export function publicPemOf(publicKey: KeyObject): string {
  return publicKey.export({ type: 'spki', format: 'pem' }).toString();
}

export function pemBlocks(text: string): string[] {
  return text.match(/-----BEGIN [A-Z ]+-----[^-]*-----END [A-Z ]+-----/g) ?? [];
}

/** DSSE's pre-authentication encoding: the bytes that are really signed. */
export function signedBytes(payload: Buffer): Buffer {
  const header = `DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `;
  return Buffer.concat([Buffer.from(header), payload]);
}

export function signerOf(privateKey: KeyObject): Signer {
  const publicKey = createPublicKey(privateKey);
  const keyId = keyIdOf(publicKey);
  const signer: Signer = {
    keyId,
    publicPem: publicPemOf(publicKey),
    seal: (payload) => ({
      payloadType: PAYLOAD_TYPE,
      payload: payload.toString('base64'),
      signatures: [
        { keyid: keyId, sig: sign(null, signedBytes(payload), privateKey).toString('base64') },
      ],
    }),
    inForce: async () => signer,
  };
  return signer;
}

/** The private key, two while a rotation is under way, and the public halves of earlier ones. */
export interface KeyFile {
  privateKeys: KeyObject[];
  /** Of every key in the file. */
  publicKeys: KeyObject[];
}

export async function readKeyFile(path: string): Promise<KeyFile> {
  try {
    const blocks = pemBlocks(await readFile(path, 'utf8'));
    const secret = blocks.filter((block) => block.includes('PRIVATE KEY-----'));
    if (secret.length === 0) throw new Error('It holds no private key');
    return {
      privateKeys: secret.map((block) => createPrivateKey(block)),
      publicKeys: blocks.map((block) => createPublicKey(block)),
    };
  } catch (cause) {
    throw new CountersignError(
      'refused',
      `The key that signs Receipts, ${path}, is missing or damaged. Restore it from a backup.`,
      { cause },
    );
  }
}

export async function keyIdInForce(db: Transaction): Promise<string | undefined> {
  return (await db.signingKey.findFirst({ orderBy: { createdAt: 'desc' } }))?.id;
}

/** The file's first key. Its `inForce` reads the file again when the database names another. */
export async function loadSigner(path: string): Promise<Signer> {
  const read = async (): Promise<Signer[]> => (await readKeyFile(path)).privateKeys.map(signerOf);
  let held = await read();
  const [first] = held;
  if (!first) throw keyIsElsewhere(path);
  return {
    ...first,
    async inForce(db) {
      const wanted = (await keyIdInForce(db)) ?? first.keyId;
      if (!held.some(({ keyId }) => keyId === wanted)) held = await read();
      const signer = held.find(({ keyId }) => keyId === wanted);
      if (signer) return signer;
      throw keyIsElsewhere(path);
    },
  };
}

export async function signerInForce(db: Transaction, path: string): Promise<Signer> {
  return (await loadSigner(path)).inForce(db);
}

/** `unavailable`, so that a Goal waits for the file and does not fail. */
export function keyIsElsewhere(path: string): CountersignError {
  return new CountersignError(
    'unavailable',
    `This database's Receipts are signed with a key that ${path} does not hold. Copy ` +
      'signing-key.pem from the data folder that made the key, or use an empty database.',
  );
}
