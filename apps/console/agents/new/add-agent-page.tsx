'use client';

import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../../client/api';
import { Notice } from '../../ui/notice';
import { Heading, Page } from '../../ui/page';
import { Pending, PendingPage } from '../../ui/pending';
import { AgentForm } from './agent-form';
import type { KnownProgram } from './answers';

function InProject({
  project,
  programs,
}: {
  project: string;
  programs: KnownProgram[];
}): ReactNode {
  const api = useApi();
  const agents = useQuery(api.definition.list.queryOptions({ kind: 'agent', project }));
  const stored = useQuery(api.definition.list.queryOptions({ kind: 'provider', project }));
  if (!agents.data || !stored.data) {
    const { error, refetch } = agents.data ? stored : agents;
    return <Pending what="the agents" error={error} retry={refetch} />;
  }
  const providers = stored.data.filter((each) => each.kind === 'provider');
  const taken = [...agents.data, ...providers].map(({ name }) => name);
  return <AgentForm project={project} setting={{ programs, providers, taken }} />;
}

export function AddAgentPage({ programs }: { programs: KnownProgram[] }): ReactNode {
  const { data, error, refetch } = useQuery(useApi().project.list.queryOptions());
  const asked = useSearchParams().get('project');
  if (!data) return <PendingPage what="the projects" error={error} retry={refetch} />;
  const own = data.flatMap(({ name, administered }) => (administered ? name : []));
  const project = asked ?? (own.includes(DEFAULT_PROJECT) ? DEFAULT_PROJECT : own[0]);
  return (
    <Page title="Add an agent">
      <div className="mx-auto max-w-3xl space-y-4">
        <header className="space-y-1">
          <Heading>Add an agent</Heading>
          <p className="text-muted text-sm">
            {data.length > 1 && project && `To the project ${project}. `}It works in a sandbox, on a
            copy of your repository. For a remote agent or any other field, write its{' '}
            <Link href="/admin/definitions" prefetch={false} className="link">
              definition
            </Link>
            .
          </p>
        </header>
        {project && own.includes(project) ? (
          <InProject key={project} project={project} programs={programs} />
        ) : (
          <Notice tone="plain">
            Adding an agent takes the admin role in its project. Ask an admin.
          </Notice>
        )}
      </div>
    </Page>
  );
}
