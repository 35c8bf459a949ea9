import type { AgentSummary } from '@countersign/workflows/protocol/fit-views';
import { ENOUGH_GOALS } from '@countersign/workflows/rules/fit/sample';
import { formatUsd } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { LineupPanel } from '../fit/lineup';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { CostChart, type Plotted, SolvedChart } from './charts';

interface Props {
  project: string;
  domain: string;
  agents: AgentSummary[];
  choice: ReactNode;
}

function Figure({
  title,
  note,
  children,
}: {
  title: string;
  note: string;
  children: ReactNode;
}): ReactNode {
  return (
    <figure className="panel min-w-0 space-y-2 p-3">
      <figcaption className="text-sm">
        <span className="font-medium">{title}</span> <span className="text-muted">{note}</span>
      </figcaption>
      {children}
    </figure>
  );
}

function Charts({ rows, domain }: { rows: Plotted[]; domain: string }): ReactNode {
  if (rows.length === 0) {
    return (
      <Notice tone="plain">
        No agent has a result yet. One is added whenever a Goal’s work is checked, or decided by a
        person.
      </Notice>
    );
  }
  const few = rows.filter(({ record }) => record.all.goals < ENOUGH_GOALS).map(({ name }) => name);
  const priced = rows.filter(({ record }) => record.microUsd !== null);
  const unmetered = rows.filter((row) => !priced.includes(row)).map(({ name }) => name);
  return (
    <div className="space-y-3">
      <Figure title="Solved" note="with its 95% interval. A fallback gets the harder Goals.">
        <SolvedChart rows={rows} />
        {few.length > 0 && (
          <p className="text-muted text-xs/5">
            Too little data to judge {few.join(', ')}: fewer than {ENOUGH_GOALS} Goals in {domain}.
          </p>
        )}
      </Figure>
      <Figure title="Cost" note="of a Goal, on average, whether or not it was solved.">
        {priced.some(({ record }) => record.microUsd !== 0) ? (
          <CostChart rows={priced} />
        ) : (
          <p className="text-muted text-sm">No model call has been billed.</p>
        )}
        {unmetered.length > 0 && (
          <p className="text-muted text-xs/5">Unmetered, so unknown: {unmetered.join(', ')}.</p>
        )}
      </Figure>
    </div>
  );
}

/** The order that the next Goal in this domain would get, beside the record that it rests on. */
export function DomainFit({ project, domain, agents, choice }: Props): ReactNode {
  const {
    data: order,
    error,
    refetch,
  } = useQuery(useApi().fit.order.queryOptions({ project, domain }));
  const lineup = order?.shortlist?.lineups[0];
  const places = lineup ? [...lineup.chosen, ...lineup.leftOut].map(({ agent }) => agent) : [];
  const rows = agents
    .flatMap(({ name, records }) =>
      records
        .filter((record) => record.role === 'writer' && record.domain === domain)
        .map((record) => ({ name, record })),
    )
    .sort((a, b) => places.indexOf(a.name) - places.indexOf(b.name));
  return (
    <Section title={`Fit in ${domain}`} aside={choice}>
      <div className="grid grid-cols-1 items-start gap-3 lg:grid-cols-2">
        <div className="space-y-2">
          {!order && <Pending what="the order" error={error} retry={refetch} />}
          {order?.problem && (
            <Notice tone="waiting">
              A Goal that names no agent would be refused. {order.problem}
            </Notice>
          )}
          {order && lineup && (
            <>
              <LineupPanel lineup={lineup} domain={domain} />
              <p className="text-muted text-xs/5">
                This is the order for a Goal that names no agent, with checks and a budget of{' '}
                {formatUsd(order.budgetMicroUsd)}. Policy may leave out more.
              </p>
            </>
          )}
        </div>
        <Charts rows={rows} domain={domain} />
      </div>
    </Section>
  );
}
