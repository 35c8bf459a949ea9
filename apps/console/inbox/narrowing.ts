import type { GateKind } from '@countersign/workflows/protocol/gate';
import type { GateNarrowing } from '@countersign/workflows/protocol/inbox';
import { useSearchParams } from 'next/navigation';
import { LONGEST_SEARCH } from '../client/use-list-state';
import { gateKindLabels } from '../ui/states';

function isKind(text: string | null): text is GateKind {
  return text !== null && Object.hasOwn(gateKindLabels, text);
}

/** The Inbox's filters. A gate's address carries them too, so that its "next" keeps to them. */
export function useNarrowing(): GateNarrowing {
  const query = useSearchParams();
  const text = (name: string): string | undefined =>
    query.get(name)?.replaceAll('\0', '').slice(0, LONGEST_SEARCH).trim() || undefined;
  const kind = query.get('kind');
  return {
    search: text('search'),
    kind: isKind(kind) ? kind : undefined,
    project: text('project'),
  };
}

/** A gate's address, or with `null` the Inbox's. `after` is the gate that was just dealt with. */
export function addressOf(gateId: string | null, kept: GateNarrowing & { after?: string }): string {
  const query = new URLSearchParams(Object.entries(kept).filter(([, value]) => value)).toString();
  return `${gateId ? `/gates/${gateId}` : '/'}${query && `?${query}`}`;
}
