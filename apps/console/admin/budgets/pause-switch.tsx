import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { Pause, Play } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { explain, useApi } from '../../client/api';
import { Button } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { Segments } from '../../ui/segments';
import { Ago } from '../../ui/time';

const kinds = [
  { id: 'organization', label: 'Everything' },
  { id: 'project', label: 'A project' },
  { id: 'agent', label: 'An agent' },
  { id: 'playbook', label: 'A Playbook' },
  { id: 'watch', label: 'A Watch' },
] as const;

const nouns = { project: 'project', agent: 'agent', playbook: 'Playbook', watch: 'Watch' };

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
          {text} (<Ago at={pausedAt} />)
        </Notice>
      ))}
      {resume.error && (
        <Notice tone="bad" role="alert">
          {explain(resume.error)}
        </Notice>
      )}
      <PauseForm onSuccess={onSuccess} />
    </Section>
  );
}

function PauseForm({ onSuccess }: { onSuccess(): Promise<void> }): ReactNode {
  const pause = useMutation(useApi().pause.start.mutationOptions({ onSuccess }));
  const [kind, setKind] = useState<(typeof kinds)[number]['id']>('organization');

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const field = (name: string): string => String(new FormData(form).get(name) ?? '').trim();
    const scope = kind === 'organization' ? kind : `${kind}:${field(kind)}`;
    const request = { scope, project: field('project') || undefined, reason: field('reason') };
    pause.mutate(request, { onSuccess: () => form.reset() });
  }

  const label = 'min-w-0 flex-1 basis-36 space-y-1 text-muted text-sm';
  return (
    <form onSubmit={submit} className="panel space-y-3 p-4">
      <p className="text-muted text-sm">
        Stops model calls, turns and effects within seconds. No work is lost, and votes are still
        taken.
      </p>
      <Segments label="What to pause" options={kinds} value={kind} onChange={setKind} />
      <div className="flex flex-wrap items-end gap-3">
        {kind !== 'organization' && (
          <label className={label}>
            Project
            <input
              name="project"
              required
              defaultValue={DEFAULT_PROJECT}
              className="field text-ink"
            />
          </label>
        )}
        {kind !== 'organization' && kind !== 'project' && (
          <label key={kind} className={label}>
            <span className="capitalize">{nouns[kind]}</span>
            <input name={kind} required className="field text-ink" />
          </label>
        )}
        <label className={label}>
          Reason (optional)
          <input name="reason" maxLength={500} className="field text-ink" />
        </label>
        <Button type="submit" variant="danger" size="large" disabled={pause.isPending}>
          <Pause /> Pause {kind === 'organization' ? 'everything' : `the ${nouns[kind]}`}
        </Button>
      </div>
      {pause.error && (
        <Notice tone="bad" role="alert">
          {explain(pause.error)}
        </Notice>
      )}
    </form>
  );
}
