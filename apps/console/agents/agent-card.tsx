import type { AgentSummary } from '@countersign/workflows/protocol/fit-views';
import { causeLabels, describeSources, roleLabels } from '@countersign/workflows/rules/fit/wording';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useRights } from '../account/use-rights';
import { CertificateBadge, CertificateCard } from '../certificate/certificate';
import { useApi } from '../client/api';
import { scrollIfLinked } from '../client/scroll-if-linked';
import { Disclosure } from '../ui/disclosure';
import { Pending } from '../ui/pending';
import { Ago } from '../ui/time';
import { ToneIcon } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { RecordTable } from './record-table';

function Results({ agent: { project, name, agentVersion } }: { agent: AgentSummary }): ReactNode {
  const { data, error, refetch } = useQuery(useApi().fit.agent.queryOptions({ project, name }));
  if (!data) return <Pending what="the results" error={error} retry={refetch} />;
  if (data.events.length === 0) return <p className="text-muted text-sm">None in this project.</p>;
  return (
    <ol className="space-y-1 text-sm">
      {data.events.map((event) => (
        <li key={`${event.receipt}/${event.role}`} className="flex gap-2">
          <ToneIcon
            tone={event.stands ? (event.positive ? 'good' : 'bad') : 'plain'}
            className="mt-0.5 size-4"
          />
          <p className="wrap-anywhere min-w-0">
            <Link
              href={`/goals/${event.goal}/receipt?number=${event.receipt}`}
              prefetch={false}
              className="link"
            >
              Receipt {event.receipt}
            </Link>{' '}
            {roleLabels[event.role]} in {event.domain}: {causeLabels[event.cause]}.{' '}
            <span className="text-muted">
              {event.level} · <Ago at={event.at} />
              {event.agentVersion !== agentVersion && ' · an earlier version'}
              {!event.stands && ' · replaced by a follow-up'}
            </span>
          </p>
        </li>
      ))}
    </ol>
  );
}

export function AgentCard({ agent }: { agent: AgentSummary }): ReactNode {
  const {
    name,
    project,
    description,
    adapter,
    model,
    agentVersion,
    certificate,
    records,
    metered,
  } = agent;
  const may = useRights();
  const about = [
    adapter,
    model,
    `version ${agentVersion}`,
    !metered && 'unmetered',
    agent.example && 'example',
  ];
  const card = (
    <CertificateCard
      project={project}
      agent={name}
      view={certificate}
      canCertify={agent.canCertify}
    />
  );
  return (
    <li ref={scrollIfLinked} id={`agent-${name}`} className="panel scroll-mt-16 space-y-2.5 p-3">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <h3 className="wrap-anywhere font-semibold">{name}</h3>
        <CertificateBadge view={certificate} />
        <p className="wrap-anywhere text-muted text-xs/5 sm:ml-auto">
          <Untrusted>{about.filter(Boolean).join(' · ')}</Untrusted>
        </p>
      </div>
      {description && (
        <p className="text-muted text-sm">
          <Untrusted>{description}</Untrusted>
        </p>
      )}
      {certificate.status !== 'certified' && card}
      {records.length > 0 && <RecordTable records={records} metered={metered} />}
      <p className="text-muted text-sm empty:hidden">{describeSources(agent)}</p>
      <div className="empty:hidden">
        {certificate.status === 'certified' && <Disclosure label="Certificate">{card}</Disclosure>}
        {(records.length > 0 || agent.earlierResults > 0) && (
          <Disclosure label="Latest results">
            <Results agent={agent} />
          </Disclosure>
        )}
      </div>
      <p className="flex flex-wrap gap-x-4 text-sm">
        <Link href={`/goals?project=${project}&agent=${name}`} prefetch={false} className="link">
          Its Goals
        </Link>
        {may('operate', project) && (
          <Link
            href={`/goals/new?agent=${name}&project=${project}`}
            prefetch={false}
            className="link"
          >
            Give it a Goal
          </Link>
        )}
      </p>
    </li>
  );
}
