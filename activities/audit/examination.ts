import {
  type AuditReport,
  type AuditRow,
  CHECKPOINT_CHAIN,
} from '@countersign/workflows/protocol/audit';
import { plural } from '@countersign/workflows/rules/wording';
import { keyIdOf, publicPemOf } from '../ledger/signing-key';
import type { ReceiptCheck } from '../ledger/verify-receipt';
import { type Chains, checkGaps, checkRow } from './check-chains';
import { checkContents } from './check-contents';
import { checkHeads, type HeadChecks } from './check-heads';
import { checkKeys } from './check-keys';
import { checkReceipts } from './check-receipts';
import { checkRounds } from './check-rounds';
import type { Findings } from './findings';

/** What the one who verifies knows from elsewhere, and so what tampering cannot have reached. */
export interface Trusted {
  /** The installation's public key, as PEM. */
  key?: string;
  /** The digest of a checkpoint that an earlier verification gave. */
  checkpoint?: string;
}

export interface Source {
  /** The public keys that came with the ledger. */
  publicPem: string;
  complete: boolean;
}

/** The checks that a live ledger and an export share. Give it every row, then every Receipt. */
export interface Examination {
  chains: Chains;
  row(row: AuditRow): void;
  receipt(number: number, envelopeText: string): ReceiptCheck;
  head: HeadChecks['head'];
  /** Says how many rows no checkpoint has signed. Call it once the rows are in. */
  noteUnsigned(): void;
  finish(): AuditReport;
}

export function examine(source: Source, trusted: Trusted, findings: Findings): Examination {
  const keys = checkKeys(source.publicPem, trusted.key, findings);
  const contents = checkContents(findings);
  const chains: Chains = new Map();
  const heads = checkHeads(chains, findings);
  const receipts = checkReceipts(chains, findings);
  const rounds = checkRounds(findings);
  const counts = { rows: 0, receipts: 0 };
  let checkpoint: AuditReport['checkpoint'] = null;
  let awaited = trusted.checkpoint;

  return {
    chains,
    head: heads.head,
    row(row) {
      counts.rows += 1;
      checkRow(chains, row, findings);
      contents.row(row);
      if (!source.complete) return;
      rounds(row);
      keys.row(row);
      if (row.chain !== CHECKPOINT_CHAIN) return;
      checkpoint = heads.checkpoint(row, keys.current()) ?? checkpoint;
      if (row.digest === awaited) awaited = undefined;
    },
    receipt(number, envelopeText) {
      counts.receipts += 1;
      return receipts.receipt(number, envelopeText, publicPemOf(keys.forReceipt(number)));
    },
    noteUnsigned() {
      const rows = [...chains.values()].reduce((sum, { unsigned }) => sum + unsigned.size, 0);
      if (rows === 0 || !source.complete) return;
      findings.unverified(
        `No checkpoint has signed the newest ${plural(rows, 'row')}. A running worker signs them within seconds.`,
      );
    },
    finish() {
      contents.finish(source.complete);
      if (source.complete) {
        checkGaps(chains, findings);
        heads.finish();
        receipts.finish();
        keys.finish(checkpoint !== null || counts.receipts > 0);
      } else {
        findings.unverified(
          'This export is filtered, so it holds no signatures, and a row that was removed or rewritten with care would not show. Export with no filter, as an admin of every project.',
        );
      }
      if (awaited) {
        const why = source.complete
          ? 'The ledger was rolled back, or is another one'
          : 'A filtered export cannot show it';
        findings.fail('checkpoints', `The checkpoint ${awaited} is not there. ${why}.`);
      }
      const keyId = source.complete ? keyIdOf(keys.current()) : null;
      return findings.report({ keyId, counts: { ...counts, chains: chains.size }, checkpoint });
    },
  };
}
