import { limits } from '@countersign/workflows/protocol/limits';
import type { GateView } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Untrusted } from '../ui/untrusted';

/** Kept apart from the ballot, so that nobody overrides who meant to vote. */
export function Override({ gate: { id, digest, options } }: { gate: GateView }): ReactNode {
  const api = useApi();
  const queryClient = useQueryClient();
  const [reason, setReason] = useState('');
  const [choice, setChoice] = useState<string>();
  const queryKey = api.gate.show.queryKey({ id });
  const override = useMutation(
    api.gate.override.mutationOptions({
      onSuccess: (decided) => {
        queryClient.setQueryData(queryKey, decided);
        scrollTo(0, 0);
      },
    }),
  );
  return (
    <Confirm
      trigger={<Button size="small">Override…</Button>}
      title="Override this gate?"
      label="Override and approve"
      variant="danger"
      act={() => override.mutateAsync({ id, digest, choice, reason })}
    >
      You approve in place of the people whom the rules ask. Your name and your reason stay on
      record, and stand out in the Receipt.
      {options.map((option) => (
        <label key={option.id} className="mt-2 flex items-center gap-2 text-ink">
          <input
            type="radio"
            name="choice"
            checked={choice === option.id}
            onChange={() => setChoice(option.id)}
          />
          <Untrusted>{option.label}</Untrusted>
        </label>
      ))}
      <label className="mt-3 block space-y-1 text-ink">
        <span className="block font-medium text-sm">Reason</span>
        <textarea
          rows={3}
          maxLength={limits.commentCharacters}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          className="field block"
        />
      </label>
    </Confirm>
  );
}
