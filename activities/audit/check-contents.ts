import type { AuditRow } from '@countersign/workflows/protocol/audit';
import { PURGEABLE_EVENT } from '@countersign/workflows/protocol/ledger';
import { plural } from '@countersign/workflows/rules/wording';
import { hasDigest, rowName } from './check-chains';
import type { Findings } from './findings';

export interface ContentChecks {
  row(row: AuditRow): void;
  /** `complete`: no row was left out, so a purge would have been seen. */
  finish(complete: boolean): void;
}

/** Each row's content must match its digest. Only a Capsule may be gone, and only by a recorded purge. */
export function checkContents(findings: Findings): ContentChecks {
  const gone = new Map<string, number[]>();
  const fail = (row: { chain: string; sequence: number }): void =>
    findings.fail('contents', `${rowName(row)} has content that was changed or removed.`);

  return {
    row(row) {
      const { chain, sequence, type, content, data } = row;
      findings.ran('contents');
      if (hasDigest(data, content)) {
        if (type === 'content.purged') gone.delete(chain);
      } else if (type === PURGEABLE_EVENT && (data ?? null) === null) {
        gone.set(chain, [...(gone.get(chain) ?? []), sequence]);
      } else fail(row);
    },
    finish(complete) {
      const rows = [...gone].flatMap(([chain, all]) =>
        all.map((sequence) => ({ chain, sequence })),
      );
      if (complete) for (const row of rows) fail(row);
      else if (rows.length > 0) {
        findings.unverified(
          `Whether ${plural(rows.length, 'Capsule')} that this export lacks went by a recorded purge.`,
        );
      }
    },
  };
}
