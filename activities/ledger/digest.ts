import { createHash } from 'node:crypto';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import canonicalize from 'canonicalize';

export function digestOfBytes(bytes: Uint8Array | string): Digest {
  return `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
}

/** RFC 8785 canonical JSON. */
export function canonicalJson(value: object): string {
  const json = canonicalize(value);
  if (json === undefined) throw new TypeError('This value has no JSON form');
  return json;
}

export function digestOf(value: object): Digest {
  return digestOfBytes(canonicalJson(value));
}
