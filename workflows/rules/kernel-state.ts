import type { EntryOf, KernelEntry, KernelRecord } from '../protocol/kernel-record';
import type { Digest } from '../protocol/primitives';

/** All that an attempt's earlier entries mean for its later verdicts. */
export interface KernelState {
  described: Set<string>;
  /** The digests of the drafts that were refused. */
  refused: Set<Digest>;
  issued: Map<Digest, EntryOf<'issued'>>;
  spent: Set<Digest>;
}

export function stateAfter(entries: KernelEntry[]): KernelState {
  const state: KernelState = {
    described: new Set(),
    refused: new Set(),
    issued: new Map(),
    spent: new Set(),
  };
  for (const entry of entries) advance(state, entry);
  return state;
}

/** The kernel and replay both change their state only so. */
export function advance(state: KernelState, entry: KernelEntry): void {
  if (entry.kind === 'described') for (const id of entry.ids) state.described.add(id);
  if (entry.kind === 'checked' && entry.tool !== 'read' && entry.diagnostics.length > 0) {
    state.refused.add(entry.digest);
  }
  if (entry.kind === 'issued') state.issued.set(entry.token, entry);
  if (entry.kind === 'presented' && entry.diagnostics.length === 0) state.spent.add(entry.token);
}

export function entriesOf<Kind extends KernelEntry['kind']>(
  entries: KernelEntry[],
  kind: Kind,
): EntryOf<Kind>[] {
  return entries.filter((entry): entry is EntryOf<Kind> => entry.kind === kind);
}

export function summaryOf(entries: KernelEntry[]): Pick<KernelRecord, 'agent' | 'counts' | 'used'> {
  const [reads, commits] = [entriesOf(entries, 'read'), entriesOf(entries, 'committed')];
  const used = [
    ...commits.flatMap(({ capabilities }) => capabilities),
    ...reads.map(({ capability }) => capability),
  ];
  return {
    agent: entriesOf(entries, 'opened')[0]?.agent ?? '',
    counts: {
      searches: entriesOf(entries, 'searched').length,
      reads: reads.length,
      commits: commits.length,
      refusals: entriesOf(entries, 'refused').length,
    },
    used: [...new Set(used)].slice(0, 50),
  };
}

/** The Plans that were submitted for a draft, in order. */
export function submittedFor({ issued, spent }: KernelState, draft: Digest): Digest[] {
  return [...spent].flatMap((token) => {
    const entry = issued.get(token);
    return entry?.draft === draft && entry.signed ? [entry.signed] : [];
  });
}
