import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Replay } from '@countersign/workflows/protocol/replay';
import { canonicalJson } from '../../ledger/digest';

export type Findings = Pick<Replay, 'verdicts' | 'differences'>;

const subjects: Record<keyof Replay['verdicts'], string> = {
  searches: 'The search finds other hits',
  plans: 'The plan check gives another verdict',
  tokens: 'The token gets another verdict',
  policies: 'The policies then in force give another verdict',
};

export function compare(
  findings: Findings,
  kind: keyof Replay['verdicts'],
  at: string,
  verdicts: { recorded: object; replayed: object },
): void {
  findings.verdicts[kind] += 1;
  const [recorded, replayed] = [canonicalJson(verdicts.recorded), canonicalJson(verdicts.replayed)];
  if (recorded === replayed) return;
  const message = `${subjects[kind]} than was recorded.`;
  findings.differences.push({ code: 'VERDICT_DIFFERS', at, message, recorded, replayed });
}

/** What needs a snapshot that is gone is reported, and never judged by a later one. */
export async function unlessGone<T>(
  findings: Findings,
  at: string,
  work: () => Promise<T>,
): Promise<T | null> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof CountersignError) || error.code !== 'not_found') throw error;
    findings.differences.push({
      code: 'DISCOVERY_SNAPSHOT_UNAVAILABLE',
      at,
      message: `${error.message} Restore the database from a backup to replay this.`,
      recorded: null,
      replayed: null,
    });
    return null;
  }
}
