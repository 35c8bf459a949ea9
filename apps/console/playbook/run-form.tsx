import type { InputView, PlaybookView } from '@countersign/workflows/protocol/playbook-views';
import { plural } from '@countersign/workflows/rules/wording';
import { useMutation } from '@tanstack/react-query';
import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { newKey } from '../client/new-key';
import { useRefresh } from '../client/use-refresh';
import { Button } from '../ui/button';
import { Failure, Form } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Sentence } from '../ui/untrusted';
import { InputField } from './input-field';

function labelOf({ overlap, openGoals }: PlaybookView): string {
  if (openGoals === 0) return 'Start a Goal';
  if (overlap === 'replace') return `Cancel ${plural(openGoals, 'open Goal')} and start another`;
  return overlap === 'queue' ? 'Queue a Goal' : 'Start a Goal';
}

export function RunForm({ playbook }: { playbook: PlaybookView }): ReactNode {
  const { project, name, inputs, overlap, openGoals } = playbook;
  const router = useRouter();
  const [typed, setTyped] = useState(new Map<string, string>());
  const [key, setKey] = useState(newKey);
  const run = useMutation(useApi().playbook.run.mutationOptions(useRefresh()));
  const textOf = (input: InputView): string => typed.get(input.name) ?? String(input.default ?? '');

  function send(): void {
    if (run.isPending || run.data?.goal) return;
    // An emptied number falls back on its default. Empty text is text.
    const given = inputs.filter((input) => input.type === 'string' || textOf(input).trim());
    const values = Object.fromEntries(given.map((input) => [input.name, textOf(input)]));
    run.mutate(
      { project, name, key, inputs: values },
      { onSuccess: ({ goal }) => (goal ? router.push(`/goals/${goal}`) : setKey(newKey())) },
    );
  }

  return (
    <Form onSend={send} className="panel space-y-3 p-3 sm:p-4">
      {inputs.length === 0 && <p className="text-muted text-sm">It takes no inputs.</p>}
      <div className="grid grid-cols-1 gap-3 empty:hidden sm:grid-cols-2">
        {inputs.map((input) => (
          <InputField
            key={input.name}
            input={input}
            value={textOf(input)}
            onChange={(value) => {
              setTyped(new Map(typed).set(input.name, value));
              setKey(newKey());
            }}
          />
        ))}
      </div>
      <Failure error={run.error} />
      {run.data && !run.data.goal && (
        <Notice tone="waiting" role="status">
          {run.data.status === 'queued' ? 'It is queued.' : 'It was skipped.'}{' '}
          <Sentence>{run.data.reason ?? ''}</Sentence>
        </Notice>
      )}
      {overlap === 'skip' && openGoals > 0 && !run.data && (
        <p className="text-muted text-sm">
          A Goal of this Playbook is still open. Until it ends, a new run is skipped.
        </p>
      )}
      <Button type="submit" variant="primary" size="large" aria-disabled={run.isPending}>
        <Play /> {labelOf(playbook)}
      </Button>
    </Form>
  );
}
