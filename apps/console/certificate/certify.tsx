import { evaluationBudget } from '@countersign/workflows/protocol/certification';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { useRefresh } from '../client/use-refresh';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Input } from '../ui/labelled';

export function Certify({
  project,
  agent,
  again,
}: {
  project: string;
  agent: string;
  again: boolean;
}): ReactNode {
  const certify = useMutation(useApi().agent.certify.mutationOptions(useRefresh()));
  const [usd, setUsd] = useState(String(evaluationBudget.usd));
  const [time, setTime] = useState<string>(evaluationBudget.time);

  async function start(): Promise<void> {
    if (!/^\d*\.?\d+$/.test(usd.trim()))
      throw new Error('Give the budget as a number, such as 0.5.');
    await certify.mutateAsync({ project, name: agent, usd: Number(usd), time: time.trim() });
  }

  return (
    <Confirm
      trigger={<Button size="small">{again ? 'Certify again' : 'Certify'}</Button>}
      title={`Evaluate ${agent}?`}
      label="Start the evaluation"
      variant="primary"
      act={start}
      fields={
        <div className="grid grid-cols-2 gap-3">
          <Input
            label="Budget in dollars"
            inputMode="decimal"
            value={usd}
            onChange={(event) => setUsd(event.target.value)}
          />
          <Input
            label="Working time"
            value={time}
            onChange={(event) => setTime(event.target.value)}
          />
        </div>
      }
    >
      It gets a few small tasks in a scratch repository, for at most ${usd} and {time} of working
      time. Nothing is adopted.
    </Confirm>
  );
}
