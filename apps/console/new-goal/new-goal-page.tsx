'use client';

import type { Submission } from '@countersign/workflows/protocol/goal';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { whyNot } from '@countersign/workflows/rules/rights';
import { skipToken, useQuery } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect, useState } from 'react';
import { useApi } from '../client/api';
import { newKey } from '../client/new-key';
import { Empty } from '../ui/empty';
import { Page } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { Composer } from './composer';
import { documentIn } from './document';
import { blankDraft, type Draft, draftOf, keepDraft, recallDraft } from './draft';

interface Props {
  projects: string[];
  /** The Goal that is being edited to run again. */
  earlier?: { id: string; submission: Submission };
}

/** A link from an agent's page names it. Text that cannot be read is left as it was typed. */
function withAgent(draft: Draft, address: URLSearchParams): Draft {
  const agent = address.get('agent');
  if (!agent || (draft.yaml !== null && !documentIn(draft.yaml))) return draft;
  const project = address.get('project') ?? DEFAULT_PROJECT;
  const document = { ...draft.document, project, agent, arena: null };
  return { ...draft, document, yaml: null, key: newKey() };
}

function Drafting({ projects, earlier }: Props): ReactNode {
  const address = useSearchParams();
  const slot = earlier?.id ?? 'new';
  const [usual = DEFAULT_PROJECT] = projects.includes(DEFAULT_PROJECT) ? [] : projects;
  const fresh = (): Draft => (earlier ? draftOf(earlier.submission) : blankDraft(usual));
  const [first, setFirst] = useState(() => withAgent(recallDraft(slot) ?? fresh(), address));
  useEffect(() => {
    if (!address.has('agent')) return;
    // Or a reload would undo a later choice of agent.
    keepDraft(slot, first);
    history.replaceState(null, '', location.pathname);
  }, [address, slot, first]);
  function startOver(): void {
    keepDraft(slot, null);
    setFirst(fresh());
  }
  return (
    <Composer key={first.key} slot={slot} first={first} projects={projects} startOver={startOver} />
  );
}

export function NewGoalPage(): ReactNode {
  const api = useApi();
  const from = useSearchParams().get('from');
  const me = useQuery(api.auth.me.queryOptions());
  const all = useQuery(api.project.list.queryOptions());
  const earlier = useQuery(
    api.goal.show.queryOptions(from ? { id: from } : skipToken, { meta: { immutable: true } }),
  );
  const awaited = [me, all, ...(from ? [earlier] : [])].find(({ data }) => !data);
  if (awaited || !me.data || !all.data) {
    return (
      <PendingPage
        what={from ? 'the Goal' : 'the form'}
        error={awaited?.error}
        retry={() => awaited?.refetch()}
      />
    );
  }
  const projects = all.data
    .map(({ name }) => name)
    .filter((name) => whyNot(me.data, 'operate', name) === null);
  return (
    <Page title="New Goal">
      {projects.length > 0 ? (
        <Drafting key={from} projects={projects} earlier={earlier.data} />
      ) : (
        <Empty icon={Lock} title="You cannot start Goals" heading="h1">
          That takes the operator role in a project. Ask an admin for it.
        </Empty>
      )}
    </Page>
  );
}
