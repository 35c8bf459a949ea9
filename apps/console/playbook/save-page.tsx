'use client';

import type { DefinitionChange, GoalView } from '@countersign/workflows/protocol/views';
import { useQuery } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { DefinitionEditor } from '../admin/definitions/definition-editor';
import { useApi } from '../client/api';
import { pipelinePath } from '../pipeline/addresses';
import { ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { Heading, Page } from '../ui/page';
import { Pending, PendingPage } from '../ui/pending';
import { Sentence, Untrusted } from '../ui/untrusted';
import { freeName } from './free-name';

const once = { meta: { immutable: true } };

function Draft({ goal, taken }: { goal: GoalView; taken: string[] }): ReactNode {
  const router = useRouter();
  // Chosen once, since another name would start the editor again.
  const [name] = useState(() => freeName(goal.title, taken));
  const { data, error, refetch } = useQuery(
    useApi().playbook.save.queryOptions({ goal: goal.id, name }, once),
  );
  if (!data) return <Pending what="the draft" error={error} retry={refetch} />;

  function open(changes: DefinitionChange[]): void {
    const saved = changes.find(({ kind, gate }) => kind === 'playbook' && !gate);
    if (saved) router.push(pipelinePath('playbook', saved));
  }

  return (
    <>
      {data.notes.map((note) => (
        <Notice key={note} tone="plain">
          <Sentence>{note}</Sentence>
        </Notice>
      ))}
      <DefinitionEditor
        kind="playbook"
        initial={data.definition}
        onApplied={open}
        actions={<ButtonLink href={`/goals/${goal.id}`}>Back to the Goal</ButtonLink>}
      />
    </>
  );
}

export function SavePage({ id }: { id: string }): ReactNode {
  const api = useApi();
  const { data: goal, error, refetch } = useQuery(api.goal.show.queryOptions({ id }, once));
  const others = useQuery(api.playbook.list.queryOptions({}, once));
  if (!goal) return <PendingPage what="the Goal" error={error} retry={refetch} />;
  const taken = others.data?.filter(({ project }) => project === goal.project);
  return (
    <Page title="Save as a Playbook" className="space-y-4 pb-16">
      <header className="space-y-1">
        <Heading>Save as a Playbook</Heading>
        <p className="text-muted text-sm">
          A draft from “<Untrusted>{goal.title}</Untrusted>”. Name it, add inputs and triggers if it
          needs them, and apply it, which takes an admin. Nothing is stored before that.
        </p>
      </header>
      {taken && others.isFetchedAfterMount ? (
        <Draft goal={goal} taken={taken.map(({ name }) => name)} />
      ) : (
        <Pending what="the Playbooks" error={others.error} retry={others.refetch} />
      )}
    </Page>
  );
}
