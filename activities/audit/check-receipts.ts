import { type ReceiptCheck, verifyReceipt } from '../ledger/verify-receipt';
import { type Chains, rowName } from './check-chains';
import type { Findings } from './findings';

export interface ReceiptChecks {
  /** Receipts come in order of number, after all the rows. */
  receipt(number: number, envelopeText: string, publicPem: string): ReceiptCheck;
  finish(): void;
}

export function checkReceipts(chains: Chains, findings: Findings): ReceiptChecks {
  // The digest is unknown after a Receipt that does not verify.
  let last: { number: number; digest: string | null | undefined } = { number: 0, digest: null };

  function receipt(number: number, envelopeText: string, publicPem: string): ReceiptCheck {
    findings.ran('receipts');
    const fail = (problem: string): void =>
      findings.fail('receipts', `Receipt ${number}${problem}`);
    const check = verifyReceipt(envelopeText, publicPem);
    if (number !== last.number + 1) {
      fail(` stands where ${last.number + 1} should: a Receipt was removed or reordered.`);
    } else if (check.valid && last.digest !== undefined && check.receipt.previous !== last.digest) {
      fail(' does not follow the Receipt before it.');
    }
    last = { number, digest: check.valid ? check.digest : undefined };
    if (!check.valid) {
      fail(`: ${check.problem}`);
      return check;
    }
    if (check.receipt.number !== number) fail(` was signed as number ${check.receipt.number}.`);

    findings.ran('goals');
    const { goal, ledger } = check.receipt;
    const chain = chains.get(goal.id);
    if (!chain) {
      findings.fail('goals', `The Goal ${goal.id} was removed, but Receipt ${number} is for it.`);
    } else if (chain.closings.get(ledger.length) !== ledger.head) {
      findings.fail(
        'goals',
        `The chain of ${goal.id} is not the one that Receipt ${number} signed.`,
      );
    }
    chain?.closings.delete(ledger.length);
    return check;
  }

  function finish(): void {
    for (const [chain, { closings }] of chains) {
      for (const sequence of closings.keys()) {
        findings.fail(
          'goals',
          `${rowName({ chain, sequence })} closes it, but its Receipt was removed or does not verify.`,
        );
      }
    }
  }

  return { receipt, finish };
}
