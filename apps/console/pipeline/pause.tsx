import { useMutation, useQuery } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { useRefresh } from '../client/use-refresh';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Failure, Input } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Untrusted } from '../ui/untrusted';
import { type Address, type PipelineKind, pipelineNouns } from './addresses';

type Target = Address & { kind: PipelineKind };

const consequences: Record<PipelineKind, string> = {
  playbook: 'It starts no Goal until it is resumed. Each trigger meanwhile is recorded as a skip.',
  watch: 'It holds no Round and reports nothing until it is resumed, not even a red line.',
};

export function PauseButton({ kind, project, name }: Target): ReactNode {
  const pause = useMutation(useApi().pause.start.mutationOptions(useRefresh()));
  const [reason, setReason] = useState('');
  return (
    <Confirm
      trigger={
        <Button>
          <Pause /> Pause
        </Button>
      }
      title={`Pause ${name}?`}
      label={`Pause the ${pipelineNouns[kind]}`}
      variant="danger"
      act={() => pause.mutateAsync({ scope: `${kind}:${name}`, project, reason })}
      fields={
        <Input
          label="Reason (optional)"
          maxLength={500}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      }
    >
      {consequences[kind]}
    </Confirm>
  );
}

/** Only its own pause ends here. Ending a wider one would start more than the page shows. */
export function PausedNotice({ kind, project, name, text }: Target & { text: string }): ReactNode {
  const api = useApi();
  const scope = `${kind}:${name}`;
  const { data: pauses } = useQuery(api.pause.list.queryOptions(undefined, polled));
  const resume = useMutation(api.pause.resume.mutationOptions(useRefresh()));
  const own = pauses?.find((pause) => pause.scope === scope && pause.project === project);
  const action = own?.canResume && (
    <Button
      variant="primary"
      disabled={resume.isPending}
      onClick={() => resume.mutate({ scope, project })}
    >
      <Play /> Resume the {pipelineNouns[kind]}
    </Button>
  );
  return (
    <>
      <Notice tone="waiting" action={action}>
        <Untrusted>{text}</Untrusted>
      </Notice>
      <Failure error={resume.error} />
    </>
  );
}
