import { EVERY_PROJECT } from '@countersign/workflows/rules/rights';
import { plural } from '@countersign/workflows/rules/wording';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useRights } from '../account/use-rights';
import { useApi } from '../client/api';
import { useRefresh } from '../client/use-refresh';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';

export function Rebuild(): ReactNode {
  const rebuild = useMutation(useApi().fit.rebuild.mutationOptions(useRefresh()));
  if (!useRights()('administer', EVERY_PROJECT)) return null;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 border-t pt-4">
      <Confirm
        trigger={<Button size="small">Rebuild the records</Button>}
        title="Rebuild every agent’s record?"
        label="Rebuild from the Receipts"
        variant="primary"
        act={() => rebuild.mutateAsync()}
      >
        The records of all projects are dropped and derived again. No Receipt changes. A Goal that
        names no agent waits until it is done.
      </Confirm>
      <p role="status" className="text-muted text-sm">
        {rebuild.data
          ? `Read ${plural(rebuild.data.receipts, 'Receipt')}, and derived ${plural(rebuild.data.events, 'result')}.`
          : 'Every figure here can be derived again from the Receipts.'}
      </p>
    </div>
  );
}
