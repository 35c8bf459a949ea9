import type { SuggestionStatus, SuggestionView } from '@countersign/workflows/protocol/suggestion';
import type { WatchView } from '@countersign/workflows/protocol/watch-views';
import { plural } from '@countersign/workflows/rules/wording';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { useRefresh } from '../client/use-refresh';
import { Button, ButtonLink } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Disclosure } from '../ui/disclosure';
import { Input } from '../ui/labelled';
import { Nothing } from '../ui/nothing';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Ago } from '../ui/time';
import { Badge, type State } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { Remedy } from './remedy';

const states: Record<SuggestionStatus, State> = {
  open: { tone: 'waiting', label: 'Open' },
  waiting: { tone: 'waiting', label: 'At a gate' },
  accepted: { tone: 'good', label: 'Accepted' },
  rejected: { tone: 'bad', label: 'Rejected' },
  dismissed: { tone: 'plain', label: 'Dismissed' },
  stale: { tone: 'plain', label: 'Stale' },
};

function isLive({ status }: SuggestionView): boolean {
  return status === 'open' || status === 'waiting';
}

function Accept({ id, remedy }: SuggestionView): ReactNode {
  const accept = useMutation(useApi().suggestion.accept.mutationOptions(useRefresh()));
  const [agent, setAgent] = useState('');
  const isTool = remedy.kind === 'tool';
  const field = (
    <Input
      label="Agent (optional)"
      hint="The agent that drafts the tool."
      value={agent}
      onChange={(event) => setAgent(event.target.value)}
    />
  );
  return (
    <Confirm
      trigger={<Button variant="primary">Accept</Button>}
      title="Accept this suggestion?"
      label="Send it to a change gate"
      variant="primary"
      act={() => accept.mutateAsync({ id, agent: agent.trim() || undefined })}
      fields={isTool && field}
    >
      {isTool ? 'The Goal starts' : 'The Watch changes'} when the gate is approved, or at once if
      policy allows it.
    </Confirm>
  );
}

function Dismiss({ id, status }: SuggestionView): ReactNode {
  const dismiss = useMutation(useApi().suggestion.dismiss.mutationOptions(useRefresh()));
  return (
    <Confirm
      trigger={<Button>Dismiss</Button>}
      title="Dismiss this suggestion?"
      label="Dismiss the suggestion"
      variant="danger"
      act={() => dismiss.mutateAsync({ id })}
    >
      It cannot be accepted afterwards{status === 'waiting' && ', and its gate is cancelled'}. The
      Watch stays as it is.
    </Confirm>
  );
}

function Cards({ items, canOperate }: { items: SuggestionView[]; canOperate: boolean }): ReactNode {
  return (
    <ul className="space-y-3 empty:hidden">
      {items.map((item) => (
        <li key={item.id} className="panel space-y-3 p-3 sm:p-4">
          <div className="flex items-start justify-between gap-3">
            <h3 className="min-w-0 font-medium">
              <Untrusted>{item.title}</Untrusted>
            </h3>
            <Badge {...states[item.status]} />
          </div>
          <Remedy {...item} />
          <div className="flex flex-wrap items-center gap-2">
            {canOperate && item.status === 'open' && <Accept {...item} />}
            {item.gate && <ButtonLink href={`/gates/${item.gate.id}`}>Open the gate</ButtonLink>}
            {item.goal && <ButtonLink href={`/goals/${item.goal.id}`}>Open the Goal</ButtonLink>}
            {canOperate && isLive(item) && <Dismiss {...item} />}
            <p className="ml-auto text-muted text-sm">
              Suggested <Ago at={item.createdAt} />
              {item.by && <Untrusted>{`, answered by ${item.by}`}</Untrusted>}
            </p>
          </div>
        </li>
      ))}
    </ul>
  );
}

export function Suggestions({ watch }: { watch: WatchView }): ReactNode {
  const { project, name, canOperate } = watch;
  const { data, error, refetch } = useQuery(
    useApi().suggestion.list.queryOptions({ project, watch: name }, polled),
  );
  // The newest stays in sight once it is answered, so that whoever answered sees what came of it.
  const shown = data?.suggestions.filter((item, place) => place === 0 || isLive(item)) ?? [];
  const earlier = data?.suggestions.filter((item) => !shown.includes(item)) ?? [];
  return (
    <Section title="Suggestions" id="suggestions">
      {!data && <Pending what="the suggestions" error={error} retry={refetch} />}
      {data?.suggestions.length === 0 && (
        <Nothing>
          None yet. Mark reports as useful or noise. When noise, a rejected row or a missing
          dimension recurs, the Watch suggests a remedy here.
        </Nothing>
      )}
      <Cards items={shown} canOperate={canOperate} />
      {earlier.length > 0 && (
        <Disclosure label={plural(earlier.length, 'earlier suggestion')}>
          <Cards items={earlier} canOperate={canOperate} />
        </Disclosure>
      )}
    </Section>
  );
}
