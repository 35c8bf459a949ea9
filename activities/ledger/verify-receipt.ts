import { createPublicKey, type KeyObject, verify } from 'node:crypto';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { Envelope, type Receipt, Statement } from '@countersign/workflows/protocol/receipt';
import { digestOf, digestOfBytes } from './digest';
import { keyIdOf, pemBlocks, signedBytes } from './signing-key';

/** An installation's public keys, the newest first. */
export type Keys = [KeyObject, ...KeyObject[]];

export type ReceiptCheck =
  | { valid: true; keyId: string; digest: Digest; receipt: Receipt }
  | { valid: false; problem: string };

/** Needs nothing but the file and the key. Throws only if that holds no Ed25519 public keys. */
export function verifyReceipt(envelopeText: string, publicKeyPem: string): ReceiptCheck {
  const keys = readKeys(publicKeyPem);
  const invalid = (problem: string): ReceiptCheck => ({ valid: false, problem });
  const opened = openEnvelope(parseJson(envelopeText), keys, 'Receipt');
  if ('problem' in opened) return invalid(opened.problem);

  const { payload, keyId } = opened;
  const receipt = Statement.safeParse(parseJson(payload.toString())).data?.predicate;
  if (!receipt) {
    return invalid('The signature holds, but this version cannot read what was signed. Upgrade.');
  }
  if (!chainHolds(receipt.ledger)) return invalid("The Goal's chain in the Receipt is broken.");
  return { valid: true, keyId, digest: digestOfBytes(payload), receipt };
}

/** What one of the keys signed, if one did. `noun` is what the envelope should hold. */
export function openEnvelope(
  value: unknown,
  keys: Keys,
  noun: string,
): { payload: Buffer; keyId: string } | { problem: string } {
  const envelope = Envelope.safeParse(value).data;
  const payload = envelope && decode(envelope.payload);
  if (!envelope || !payload) {
    return { problem: `It is not a DSSE envelope that holds a ${noun}, or it was altered.` };
  }
  const hasSigned = (key: KeyObject): boolean =>
    envelope.signatures.some(({ keyid }) => keyid === keyIdOf(key));
  const key = keys.find(hasSigned) ?? keys[0];
  const keyId = keyIdOf(key);
  const signature = envelope.signatures.find(({ keyid }) => keyid === keyId);
  if (!signature) return { problem: `It carries no signature by this key, ${keyId}.` };
  const signatureBytes = decode(signature.sig);
  if (!signatureBytes || !verify(null, signedBytes(payload), key, signatureBytes)) {
    return {
      problem: `The signature does not match: the ${noun} was altered after it was signed.`,
    };
  }
  return { payload, keyId };
}

function chainHolds({ links, head, length }: Receipt['ledger']): boolean {
  let previous: Digest | null = null;
  for (const [index, link] of links.entries()) {
    if (link.sequence !== index + 1 || link.previous !== previous) return false;
    previous = digestOf(link);
  }
  return previous === head && links.length === length;
}

export function readKeys(pem: string): Keys {
  try {
    const keys = pemBlocks(pem).map((block) => createPublicKey(block));
    const [first, ...rest] = keys;
    if (first && keys.every((key) => key.asymmetricKeyType === 'ed25519')) return [first, ...rest];
  } catch {
    // Said below, along with a key of another kind.
  }
  throw new CountersignError(
    'invalid',
    'The key is not an Ed25519 public key in PEM form. Get it with: countersign receipt key',
  );
}

/** Decoders ignore the spare bits of base64's last character, where a change would go unseen. */
function decode(base64: string): Buffer | null {
  const bytes = Buffer.from(base64, 'base64');
  return bytes.toString('base64') === base64 ? bytes : null;
}

/** `null` for what is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
