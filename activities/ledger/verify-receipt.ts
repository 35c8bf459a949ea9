import { createPublicKey, type KeyObject, verify } from 'node:crypto';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { Envelope, type Receipt, Statement } from '@countersign/workflows/protocol/receipt';
import { digestOf, digestOfBytes } from './digest';
import { keyIdOf, signedBytes } from './signing-key';

export type ReceiptCheck =
  | { valid: true; keyId: string; digest: Digest; receipt: Receipt }
  | { valid: false; problem: string };

/** Needs nothing but the file and the key. Throws only if the key is not an Ed25519 public key. */
export function verifyReceipt(envelopeText: string, publicKeyPem: string): ReceiptCheck {
  const key = readKey(publicKeyPem);
  const invalid = (problem: string): ReceiptCheck => ({ valid: false, problem });
  const opened = openEnvelope(parseJson(envelopeText), key, 'Receipt');
  if ('problem' in opened) return invalid(opened.problem);

  const { payload } = opened;
  const receipt = Statement.safeParse(parseJson(payload.toString())).data?.predicate;
  if (!receipt) {
    return invalid('The signature holds, but this version cannot read what was signed. Upgrade.');
  }
  if (!chainHolds(receipt.ledger)) return invalid("The Goal's chain in the Receipt is broken.");
  return { valid: true, keyId: keyIdOf(key), digest: digestOfBytes(payload), receipt };
}

/** What the key signed, if it did. `noun` is what the envelope should hold. */
export function openEnvelope(
  value: unknown,
  key: KeyObject,
  noun: string,
): { payload: Buffer } | { problem: string } {
  const keyId = keyIdOf(key);
  const envelope = Envelope.safeParse(value).data;
  const payload = envelope && decode(envelope.payload);
  if (!envelope || !payload) {
    return { problem: `It is not a DSSE envelope that holds a ${noun}, or it was altered.` };
  }
  const signature = envelope.signatures.find(({ keyid }) => keyid === keyId);
  if (!signature) return { problem: `It carries no signature by this key, ${keyId}.` };
  const signatureBytes = decode(signature.sig);
  if (!signatureBytes || !verify(null, signedBytes(payload), key, signatureBytes)) {
    return {
      problem: `The signature does not match: the ${noun} was altered after it was signed.`,
    };
  }
  return { payload };
}

function chainHolds({ links, head, length }: Receipt['ledger']): boolean {
  let previous: Digest | null = null;
  for (const [index, link] of links.entries()) {
    if (link.sequence !== index + 1 || link.previous !== previous) return false;
    previous = digestOf(link);
  }
  return previous === head && links.length === length;
}

export function readKey(pem: string): KeyObject {
  try {
    const key = createPublicKey(pem);
    if (key.asymmetricKeyType === 'ed25519') return key;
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
