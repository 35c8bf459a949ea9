import type { Transaction } from '@countersign/prisma/client';
import type { Evidence } from '@countersign/workflows/protocol/evidence';
import type { Answer } from '@countersign/workflows/protocol/turn';
import { excerpt } from '@countersign/workflows/rules/checks';
import { judgeCitation } from '@countersign/workflows/rules/citations';
import { type RecordedRead, recordedReads } from '../kernel/recorded-reads';
import { record } from '../ledger/chain';
import type { Assignment } from './attempt';

export type Work = Pick<Evidence, 'artifact' | 'tree'>;

type Claim = Pick<Evidence, 'kind' | 'detail' | 'level' | 'method'>;

const saidSo = 'the agent said so';

/** Records an answer as Evidence about the work, which is the base if nothing was changed. */
export async function recordClaims(
  tx: Transaction,
  { goal, member, lease }: Assignment,
  { summary, citations }: Extract<Answer, { kind: 'done' }>,
  about: Work,
): Promise<void> {
  const reads = citations.length > 0 ? await recordedReads(tx, goal.id) : [];
  const claims = citations.map((citation) => claimOf(citation, reads));
  if (summary && about.artifact) {
    const detail = excerpt(summary, 500);
    claims.unshift({ kind: 'summary', detail, level: 'declared', method: saidSo });
  }
  for (const [index, claim] of claims.entries()) {
    await record(tx, goal.id, `turn-${lease.turn}/${index}`, {
      type: 'evidence.recorded',
      content: {
        version: 1,
        name: claim.kind,
        ...claim,
        ...about,
        source: member.agent.name,
        passed: null,
        run: null,
      },
    });
  }
}

function claimOf(detail: string, reads: RecordedRead[]): Claim {
  const verdict = judgeCitation(detail, reads);
  if (verdict.kind !== 'matched') {
    const why = verdict.kind === 'misquoted' ? ': its source was read, and lacks the quote' : '';
    const method = `${saidSo}, and no recorded read matches${why}`;
    return { kind: 'citation', detail, level: 'declared', method };
  }
  const { cite, capability, turn } = verdict.read;
  const quote = verdict.quoted ? ', whose output holds the quote' : '';
  const method = `it matches ${cite}, a call of ${capability} in turn ${turn}${quote}`;
  return { kind: 'citation', detail, level: 'observed', method };
}
