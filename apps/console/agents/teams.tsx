import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { Section } from '../ui/page';
import { RecordTable } from './record-table';

export function Teams({ project }: { project: string }): ReactNode {
  const { data: teams } = useQuery(useApi().fit.teams.queryOptions({ project }));
  if (!teams?.length) return null;
  return (
    <Section title="Teams" aside="The writer first">
      <ul className="space-y-3">
        {teams.map(({ name, records }) => (
          <li key={name} className="panel space-y-2 p-3">
            <h3 className="wrap-anywhere font-semibold">{name}</h3>
            <RecordTable records={records} metered />
          </li>
        ))}
      </ul>
    </Section>
  );
}
