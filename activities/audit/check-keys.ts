import type { KeyObject } from 'node:crypto';
import type { AuditRow } from '@countersign/workflows/protocol/audit';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { HANDOVER_EVENT, HandoverStatement } from '@countersign/workflows/protocol/handover';
import { z } from 'zod';
import { ADMIN_CHAIN } from '../ledger/chain';
import { keyIdOf } from '../ledger/signing-key';
import { type Keys, openEnvelope, parseJson, readKeys } from '../ledger/verify-receipt';
import { rowName } from './check-chains';
import type { Findings } from './findings';

export interface KeyChecks {
  /** Follows a handover. */
  row(row: AuditRow): void;
  /** The key that was in force as of the rows so far. */
  current(): KeyObject;
  /** Ask once the rows are in. */
  forReceipt(number: number): KeyObject;
  finish(anythingSigned: boolean): void;
}

const Content = z.object({ envelope: z.unknown() });

/**
 * Trust in any one of the ledger's keys carries over to the others, through handovers that both
 * sides signed. `ownPem` came with the ledger, newest first. `trustedPem` is the verifier's copy.
 */
export function checkKeys(
  ownPem: string,
  trustedPem: string | undefined,
  findings: Findings,
): KeyChecks {
  const own = keysOrNull(ownPem);
  const trusted = trustedPem === undefined ? null : readKeys(trustedPem);
  const agree = trusted?.every((key) => own?.some((other) => other.equals(key))) ?? true;
  const keys = agree ? own : trusted;
  if (!keys) {
    const message =
      'The public key that came with the ledger was changed. Give your own with --key.';
    throw new CountersignError('refused', message);
  }
  const toCome = keys.slice(0, -1);
  const retired: { key: KeyObject; lastReceipt: number }[] = [];
  let current = keys.at(-1) ?? keys[0];

  return {
    current: () => current,
    forReceipt: (number) =>
      retired.find(({ lastReceipt }) => number <= lastReceipt)?.key ?? current,
    row(row) {
      if (row.chain !== ADMIN_CHAIN || row.type !== HANDOVER_EVENT) return;
      const next = toCome.at(-1);
      const lastReceipt = next && handedOver(row, current, next);
      if (!next || lastReceipt === undefined) {
        findings.fail('key', `${rowName(row)} changes the key, but not both keys have signed it.`);
        return;
      }
      retired.push({ key: current, lastReceipt });
      current = next;
      toCome.pop();
    },
    finish(anythingSigned) {
      for (const key of toCome) {
        findings.fail('key', `No handover in the ledger leads to the key ${keyIdOf(key)}.`);
      }
      if (!trusted) {
        findings.unverified(
          'Whose key it is. Signatures were checked with the key that came with the ledger, which a forger would have replaced too. Give your own copy with --key.',
        );
      } else if (!agree) {
        findings.fail('key', 'The ledger names another key than the one that you gave.');
      } else if (anythingSigned) {
        findings.ran('key');
      }
    },
  };
}

/** The number of the old key's last Receipt, if both keys signed for the handover. */
function handedOver({ data }: AuditRow, from: KeyObject, to: KeyObject): number | undefined {
  const envelope = Content.safeParse(data).data?.envelope;
  const opened = openEnvelope(envelope, [from], 'handover');
  if ('problem' in opened || 'problem' in openEnvelope(envelope, [to], 'handover')) return;
  const signed = HandoverStatement.safeParse(parseJson(opened.payload.toString())).data?.predicate;
  const fits = signed?.from === keyIdOf(from) && signed.to === keyIdOf(to);
  return fits ? signed.lastReceipt : undefined;
}

function keysOrNull(pem: string): Keys | null {
  try {
    return readKeys(pem);
  } catch {
    return null;
  }
}
