import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useState } from 'react';
import { useAddress } from '../../client/use-address';

interface Desk {
  /** What the editor holds. It is in the address, and empty until someone chooses. */
  chosen: string;
  /** What came of a creation or a deletion, which outlasts the editor that made it. */
  outcome: DefinitionChange[] | null;
  choose(id: string): void;
  /** For a new definition's `onApplied`: turns to the stored one. */
  onCreated(changes: DefinitionChange[]): void;
  onDeleted(change: DefinitionChange): void;
}

/** The state of a list of definitions beside an editor. */
export function useDesk(idOf: (change: DefinitionChange) => string | null): Desk {
  const address = useAddress();
  const [outcome, setOutcome] = useState<DefinitionChange[] | null>(null);
  const show = (id: string, changes: DefinitionChange[] | null): void => {
    address.set({ show: id, version: '' });
    setOutcome(changes);
  };
  return {
    chosen: address.get('show'),
    outcome,
    choose: (id) => show(id, null),
    onCreated(changes) {
      const [id] = changes.flatMap((change) => (change.gate ? [] : (idOf(change) ?? [])));
      if (id) show(id, changes);
    },
    onDeleted: (change) => setOutcome([change]),
  };
}
