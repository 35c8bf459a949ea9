import type { KeyObject } from 'node:crypto';
import type { AuditReport, AuditRow, Checkpoint } from '@countersign/workflows/protocol/audit';
import { type Chains, rowName } from './check-chains';
import { openCheckpoint } from './checkpoint';
import type { Findings } from './findings';

type Head = Checkpoint['heads'][number];

export interface HeadChecks {
  /** Checks a checkpoint, and the chains so far against it. Answers it if it is genuine. */
  checkpoint(row: AuditRow, key: KeyObject): AuditReport['checkpoint'];
  /** `witness` is who says that the chain came this far. */
  head(head: Head, witness: string): void;
  finish(): void;
}

/** A chain cannot show that its own end is missing, or all of it. A word from outside it can. */
export function checkHeads(chains: Chains, findings: Findings): HeadChecks {
  const unmet = new Map<string, { sequence: number; witness: string }>();

  function head({ chain: name, sequence, digest }: Head, witness: string): void {
    findings.ran('checkpoints');
    const chain = chains.get(name);
    if (!chain || chain.length < sequence) {
      unmet.set(name, { sequence, witness });
    } else if ((chain.unsigned.get(sequence) ?? digest) !== digest) {
      const row = rowName({ chain: name, sequence });
      findings.fail(
        'checkpoints',
        `${row} is not as ${witness} has it: it, or a row before it, was changed.`,
      );
    }
    for (const earlier of chain?.unsigned.keys() ?? []) {
      if (earlier > sequence) break;
      chain?.unsigned.delete(earlier);
    }
  }

  function checkpoint(row: AuditRow, key: KeyObject): AuditReport['checkpoint'] {
    chains.get(row.chain)?.unsigned.clear();
    const signed = openCheckpoint(row.data, key);
    if ('problem' in signed) {
      findings.fail('checkpoints', `Checkpoint ${row.sequence}: ${signed.problem}`);
      return null;
    }
    if (signed.number !== row.sequence || signed.previous !== row.previous) {
      const problem = 'was signed for another place: checkpoints before it were changed or removed';
      findings.fail('checkpoints', `Checkpoint ${row.sequence} ${problem}.`);
    }
    for (const each of signed.heads) head(each, `checkpoint ${signed.number}`);
    return { number: signed.number, at: signed.at, digest: row.digest };
  }

  function finish(): void {
    for (const [name, { sequence, witness }] of unmet) {
      const length = chains.get(name)?.length ?? 0;
      const had = `${witness} has its row ${sequence}`;
      let problem = `The end of ${name} was cut off: it stops at row ${length}, but ${had}.`;
      if (length === 0) problem = `All of ${name} was removed: ${had}.`;
      if (length >= sequence)
        problem = `Rows of ${name} were replaced or reordered: ${had} before it was written.`;
      findings.fail('checkpoints', problem);
    }
  }

  return { checkpoint, head, finish };
}
