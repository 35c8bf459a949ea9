'use client';

import type { AgentSummary } from '@countersign/workflows/protocol/fit-views';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { useQuery } from '@tanstack/react-query';
import { Bot, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRights } from '../account/use-rights';
import { useApi } from '../client/api';
import { useAddress } from '../client/use-address';
import { ButtonLink } from '../ui/button';
import { Command } from '../ui/command';
import { Empty } from '../ui/empty';
import { Heading, Page, Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Picker } from '../ui/picker';
import { AgentCard } from './agent-card';
import { DomainFit } from './domain-fit';
import { Rebuild } from './rebuild';
import { Teams } from './teams';

/** The address holds the choice, so that it can be sent to someone. */
function Choice({
  label,
  field,
  value,
  options,
}: {
  label: string;
  field: string;
  value: string;
  options: string[];
}): ReactNode {
  const address = useAddress();
  if (options.length < 2) return null;
  return (
    <Picker
      label={label}
      value={value}
      options={options}
      onChange={(id) => address.set({ [field]: id })}
    />
  );
}

/** The busiest first. */
function domainsOf(agents: AgentSummary[]): string[] {
  const goals = new Map<string, number>();
  for (const { role, domain, all } of agents.flatMap(({ records }) => records)) {
    if (role === 'writer') goals.set(domain, (goals.get(domain) ?? 0) + all.goals);
  }
  return [...goals].sort(([, a], [, b]) => b - a).map(([domain]) => domain);
}

function Agents({ project }: { project: string }): ReactNode {
  const { data: agents, error, refetch } = useQuery(useApi().fit.agents.queryOptions({ project }));
  const asked = useAddress().get('domain');
  if (!agents) return <Pending what="the agents" error={error} retry={refetch} />;
  if (agents.length === 0) {
    return (
      <div className="panel">
        <Empty icon={Bot} title="No agents yet">
          An admin can add one here, or run this in a repository, which finds the agents and keys
          that they have.
          <Command>countersign init</Command>
        </Empty>
      </div>
    );
  }
  const domains = domainsOf(agents);
  const domain = domains.includes(asked) ? asked : (domains[0] ?? 'general');
  return (
    <>
      <DomainFit
        project={project}
        domain={domain}
        agents={agents}
        choice={<Choice label="Domain" field="domain" value={domain} options={domains} />}
      />
      <Section title="Each agent">
        <ul className="space-y-3">
          {agents
            .toSorted((a, b) => Number(a.example) - Number(b.example))
            .map((agent) => (
              <AgentCard key={agent.name} agent={agent} />
            ))}
        </ul>
      </Section>
      <Teams project={project} />
      <Rebuild />
    </>
  );
}

export function AgentsPage(): ReactNode {
  const { data, error, refetch } = useQuery(useApi().project.list.queryOptions());
  const may = useRights();
  const projects = data?.map(({ name }) => name) ?? [];
  const asked = useAddress().get('project') || DEFAULT_PROJECT;
  const project = projects.includes(asked) ? asked : projects[0];
  return (
    <Page title="Agents" className="space-y-7 pb-16">
      <header className="flex flex-wrap items-start justify-between gap-3">
        <div className="space-y-1">
          <Heading>Agents</Heading>
          <p className="text-muted text-sm">
            Learned from Receipts: what the checks found and what people decided. An agent’s own
            word counts for nothing.
          </p>
        </div>
        <div className="flex items-center gap-2 empty:hidden">
          {project && <Choice label="Project" field="project" value={project} options={projects} />}
          {project && may('administer', project) && (
            <ButtonLink
              variant="primary"
              className="shrink-0"
              href={`/agents/new?project=${project}`}
              prefetch={false}
            >
              <Plus /> Add an agent
            </ButtonLink>
          )}
        </div>
      </header>
      {project ? (
        <Agents key={project} project={project} />
      ) : (
        <Pending what="the projects" error={error} retry={refetch} />
      )}
    </Page>
  );
}
