import { JsonObject } from '@countersign/workflows/protocol/capability';
import { digestOfBytes } from '../ledger/digest';
import { parseJson } from '../ledger/verify-receipt';
import type { Entrance } from './find-hook';
import type { Claims } from './hook-request';

/** A webhook whose signature holds. */
export interface Delivery {
  /** The same however often it is sent, and made only of what is signed. */
  key: string;
  /** The sender's name for it, by which a person finds it there. */
  id: string;
  payload: Buffer;
  /** `undefined` unless the payload is a JSON object. */
  event: JsonObject | undefined;
}

export function openDelivery(scheme: Entrance['verify'], claims: Claims, body: Buffer): Delivery {
  const payload = scheme === 'github' ? withoutForm(body) : body;
  // GitHub signs only the body, so a replay may come under any delivery id.
  const signedId = scheme === 'standard' ? claims.standard?.id : undefined;
  const digest = digestOfBytes(signedId ?? payload).slice(-40);
  const id = signedId?.slice(0, 200) ?? claims.github?.delivery ?? digest;
  return { key: `webhook/${scheme}/${digest}`, id, payload, event: eventIn(payload) };
}

/** GitHub's default content type is a form with one field. The header that says so is not signed. */
function withoutForm(body: Buffer): Buffer {
  if (body.toString('latin1', 0, 8) !== 'payload=') return body;
  return Buffer.from(new URLSearchParams(body.toString()).get('payload') ?? '');
}

function eventIn(payload: Buffer): JsonObject | undefined {
  try {
    return JsonObject.safeParse(parseJson(new TextDecoder().decode(payload))).data;
  } catch {
    // It is nested too deeply to be checked.
    return undefined;
  }
}
