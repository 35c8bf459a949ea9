import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { formatUsd } from '@countersign/workflows/rules/wording';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Ban, Pencil, Repeat, RotateCw, Undo2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useRights } from '../account/use-rights';
import { useApi } from '../client/api';
import { Button, ButtonLink } from '../ui/button';
import { Confirm } from '../ui/confirm';

export function Actions({ goal }: { goal: GoalView }): ReactNode {
  const api = useApi();
  const router = useRouter();
  const queryClient = useQueryClient();
  const { id } = goal;
  const may = useRights();
  const mayRunAgain = goal.status === 'closed' && may('operate', goal.project);
  const onSettled = (): void =>
    void queryClient.invalidateQueries(api.goal.show.queryFilter({ id }));
  const cancel = useMutation(api.goal.cancel.mutationOptions({ onSettled }));
  const revert = useMutation(api.goal.revert.mutationOptions({ onSettled }));
  const runAgain = useMutation(
    api.goal.runAgain.mutationOptions({ onSuccess: (next) => router.push(`/goals/${next.id}`) }),
  );
  return (
    <div className="flex flex-wrap gap-2 empty:hidden">
      {goal.canCancel && !goal.cancelRequested && (
        <Confirm
          trigger={
            <Button>
              <Ban />
              Cancel
            </Button>
          }
          title={goal.outcome ? 'Cancel the revert?' : 'Cancel this Goal?'}
          label={goal.outcome ? 'Cancel the revert' : 'Cancel the Goal'}
          variant="danger"
          act={() => cancel.mutateAsync({ id })}
        >
          The work stops, open gates close, and a Receipt records it. An effect that has already
          started is allowed to finish.
        </Confirm>
      )}
      {goal.canRevert && (
        <Confirm
          trigger={
            <Button>
              <Undo2 />
              Revert
            </Button>
          }
          title="Revert what was adopted?"
          label="Open a gate to revert"
          variant="primary"
          act={() => revert.mutateAsync({ id })}
        >
          This opens a gate that shows exactly what would be undone. Nothing changes until someone
          approves it.
        </Confirm>
      )}
      {mayRunAgain && (
        <Confirm
          trigger={
            <Button>
              <RotateCw />
              Run again
            </Button>
          }
          title="Run this Goal again?"
          label="Start a new Goal"
          variant="primary"
          act={() => runAgain.mutateAsync({ id })}
        >
          This starts a new Goal from the same request, with a fresh budget of{' '}
          {formatUsd(Math.round(goal.submission.budget.usd * MICRO_USD_PER_USD))}.
        </Confirm>
      )}
      {mayRunAgain && !goal.origin && (
        <ButtonLink href={`/goals/new?from=${id}`} prefetch={false}>
          <Pencil />
          Edit and run again
        </ButtonLink>
      )}
      {goal.outcome && !goal.origin && (
        <ButtonLink href={`/goals/${id}/playbook`} prefetch={false}>
          <Repeat />
          Save as a Playbook
        </ButtonLink>
      )}
    </div>
  );
}
