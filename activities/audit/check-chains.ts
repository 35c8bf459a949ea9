import type { AuditRow } from '@countersign/workflows/protocol/audit';
import { digestOf } from '../ledger/digest';
import type { Findings } from './findings';

/** All that is remembered of a chain. It does not grow with the chain's length. */
export interface Chain {
  length: number;
  head: string | null;
  /** Runs of rows that were skipped, and how many of each have turned up since. */
  gaps: { from: number; to: number; late: number }[];
  /** The digests of the rows that no checkpoint has reached yet, by sequence. */
  unsigned: Map<number, string>;
  /** The digests of the rows that close a run and await their Receipt, by sequence. */
  closings: Map<number, string>;
}

export type Chains = Map<string, Chain>;

export function rowName({ chain, sequence }: { chain: string; sequence: number }): string {
  return `Row ${sequence} of ${chain}`;
}

/** Checks a row against its digest and the row before. Rows come in the order they were written. */
export function checkRow(chains: Chains, row: AuditRow, findings: Findings): void {
  const { version, chain: name, sequence, at, type, actor, content, previous, digest } = row;
  findings.ran('links');
  if (digestOf({ version, chain: name, sequence, at, type, actor, content, previous }) !== digest) {
    findings.fail('links', `${rowName(row)} was changed: it does not match its digest.`);
  }

  const chain = chains.get(name) ?? newChain();
  chains.set(name, chain);
  if (type === 'goal.closed') chain.closings.set(sequence, digest);
  if (sequence <= chain.length) {
    const gap = chain.gaps.find(({ from, to }) => from <= sequence && sequence <= to);
    if (gap) gap.late += 1;
    const fault = gap ? `was reordered: it comes after row ${chain.length}` : 'is there twice';
    findings.fail('links', `${rowName(row)} ${fault}.`);
    return;
  }
  if (sequence > chain.length + 1) {
    chain.gaps.push({ from: chain.length + 1, to: sequence - 1, late: 0 });
  } else if (previous !== chain.head) {
    findings.fail(
      'links',
      `${rowName(row)} does not follow the row before: one of them was changed.`,
    );
  }
  chain.length = sequence;
  chain.head = digest;
  chain.unsigned.set(sequence, digest);
}

/** For when every row should have been seen. */
export function checkGaps(chains: Chains, findings: Findings): void {
  for (const [chain, { gaps }] of chains) {
    for (const { from, to, late } of gaps) {
      if (late > to - from) continue;
      const rows =
        from === to ? `Row ${from} of ${chain} was` : `Rows of ${chain} from ${from} to ${to} were`;
      findings.fail('links', `${rows} removed.`);
    }
  }
}

export function hasDigest(value: unknown, digest: unknown): boolean {
  try {
    return typeof value === 'object' && value !== null && digestOf(value) === digest;
  } catch {
    // It has no canonical form, such as with half a character, so we never wrote it.
    return false;
  }
}

function newChain(): Chain {
  return { length: 0, head: null, gaps: [], unsigned: new Map(), closings: new Map() };
}
