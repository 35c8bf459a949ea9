import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Failure, Form, Input } from '../../ui/labelled';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { Ago } from '../../ui/time';
import { Untrusted } from '../../ui/untrusted';
import { useScopeChoice } from '../use-scope-choice';

export function PauseSwitch(): ReactNode {
  const api = useApi();
  const queryClient = useQueryClient();
  const onSuccess = (): Promise<void> => queryClient.invalidateQueries();
  const { data: pauses = [] } = useQuery(api.pause.list.queryOptions());
  const resume = useMutation(api.pause.resume.mutationOptions({ onSuccess }));
  return (
    <Section title="Pause" id="pause">
      {pauses.map(({ scope, project, text, pausedAt, canResume }) => (
        <Notice
          key={`${project}/${scope}`}
          tone="waiting"
          action={
            canResume && (
              <Button
                variant="primary"
                disabled={resume.isPending}
                onClick={() => resume.mutate({ scope, project: project ?? undefined })}
              >
                <Play /> Resume
              </Button>
            )
          }
        >
          <Untrusted>{text}</Untrusted> (<Ago at={pausedAt} />)
        </Notice>
      ))}
      <Failure error={resume.error} />
      <PauseForm onSuccess={onSuccess} />
    </Section>
  );
}

function PauseForm({ onSuccess }: { onSuccess(): Promise<void> }): ReactNode {
  const pause = useMutation(useApi().pause.start.mutationOptions({ onSuccess }));
  const { scope, project, noun, fields } = useScopeChoice('What to pause');
  const [reason, setReason] = useState('');
  return (
    <Form
      aria-label="Pause"
      className="panel space-y-3 p-4"
      onSend={() => pause.mutate({ scope, project, reason }, { onSuccess: () => setReason('') })}
    >
      <p className="text-muted text-sm">
        Stops model calls, turns and effects within seconds. No work is lost, and votes are still
        taken.
      </p>
      <div className="grid gap-3 sm:grid-cols-2">
        {fields}
        <Input
          label="Reason (optional)"
          maxLength={500}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </div>
      <Button type="submit" variant="danger" size="large" disabled={pause.isPending}>
        <Pause /> Pause {noun}
      </Button>
      <Failure error={pause.error} />
    </Form>
  );
}
