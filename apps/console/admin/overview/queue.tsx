import type { QueueView } from '@countersign/workflows/protocol/wider-budget';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { Section } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { RowLink } from '../../ui/rows';
import { turnStates } from '../../ui/states';
import { Ago } from '../../ui/time';
import { Badge } from '../../ui/tone';
import { Untrusted } from '../../ui/untrusted';

const MOST_SHOWN = 100;

function describeLimits({ organization, project, agent }: QueueView['limits']): string {
  const limits = [
    organization && `${organization} in all`,
    project && `${project} a project`,
    agent && `${agent} an agent`,
  ].filter(Boolean);
  return limits.length > 0 ? `At once: ${limits.join(', ')}` : 'No limit on turns at once';
}

export function Queue(): ReactNode {
  const { data, error, refetch } = useQuery(useApi().budget.queue.queryOptions());
  if (!data) return <Pending what="the queue" error={error} retry={refetch} />;
  const { turns, limits } = data;
  return (
    <Section title="Queue" aside={describeLimits(limits)}>
      <ol className="panel divide-y text-sm">
        {turns.slice(0, MOST_SHOWN).map(({ goal, title, project, agent, queuedAt, waiting }) => (
          <li key={goal} className="flex hover:bg-sunken">
            <RowLink href={`/goals/${goal}`}>
              <div className="min-w-0 grow">
                <p className="truncate font-medium">
                  <Untrusted>{title}</Untrusted>
                </p>
                <p className="text-muted">
                  {agent} in {project}, queued <Ago at={queuedAt} />. {waiting?.text}
                </p>
              </div>
              <Badge {...turnStates[waiting ? 'queued' : 'running']} />
            </RowLink>
          </li>
        ))}
        {turns.length === 0 && <li className="p-4 text-muted">No turn is running or waiting.</li>}
        {turns.length > MOST_SHOWN && (
          <li className="p-4 text-muted">And {turns.length - MOST_SHOWN} more behind these.</li>
        )}
      </ol>
    </Section>
  );
}
