import type { GateSummary } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { explain, useApi } from '../client/api';
import { useShortcuts } from '../client/use-shortcuts';
import { Notice } from '../ui/notice';
import { Row, useRowCursor } from '../ui/rows';
import { GateRow } from './gate-row';
import { SnoozeMenu } from './snooze-menu';

export function GateList({
  gates,
  snoozable,
}: {
  gates: GateSummary[];
  snoozable: boolean;
}): ReactNode {
  const api = useApi();
  const queryClient = useQueryClient();
  const cursor = useRowCursor(gates.map(({ id }) => id));
  const [menuFor, setMenuFor] = useState<string | undefined>();
  const snooze = useMutation(
    api.gate.snooze.mutationOptions({
      onSettled: () => queryClient.invalidateQueries(api.gate.pathFilter()),
    }),
  );
  useShortcuts(snoozable ? { s: () => setMenuFor(gates[cursor.place]?.id) } : {});
  return (
    <div className="space-y-3">
      {snooze.error && (
        <Notice tone="bad" role="alert">
          {explain(snooze.error)}
        </Notice>
      )}
      <ul ref={cursor.list} aria-label="Gates" className="panel divide-y overflow-clip">
        {gates.map((gate, place) => (
          <Row key={gate.id} current={place === cursor.place} onFocus={() => cursor.mark(place)}>
            <GateRow gate={gate} />
            {snoozable && (
              <div className="mt-1.25 mr-2 -ml-1 self-start">
                <SnoozeMenu
                  gate={gate}
                  open={menuFor === gate.id}
                  onOpenChange={(open) => setMenuFor(open ? gate.id : undefined)}
                  onClosed={() => cursor.moveTo(place)}
                  onSnooze={(until) => snooze.mutate({ id: gate.id, until })}
                />
              </div>
            )}
          </Row>
        ))}
      </ul>
    </div>
  );
}
