'use client';

import type { InsightsQuery } from '@countersign/workflows/protocol/insights';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { explain, useApi, useApiClient } from '../client/api';
import { saveFile } from '../client/save-file';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Heading, Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { Segments } from '../ui/segments';
import { Figures } from './figures';

const windows = [
  { id: '7', label: '7 days' },
  { id: '30', label: '30 days' },
  { id: '91', label: '13 weeks' },
  { id: '364', label: 'Year' },
] as const;

// The figures read many Goals and move slowly, so they do not follow each Goal's events.
const pace = { meta: { immutable: true }, staleTime: 0, refetchInterval: 60_000 };

export function InsightsPage({ canExport }: { canExport: boolean }): ReactNode {
  const api = useApi();
  const client = useApiClient();
  const [days, setDays] = useState<(typeof windows)[number]['id']>('30');
  const [project, setProject] = useState('');
  const query: InsightsQuery = { days: Number(days), project: project || undefined };
  const projects = useQuery(api.project.list.queryOptions()).data ?? [];
  const { data, error, refetch } = useQuery(
    api.insight.show.queryOptions(query, { ...pace, placeholderData: keepPreviousData }),
  );
  const download = useMutation({
    mutationFn: () => client.insight.export.query(query),
    onSuccess: (figures) =>
      saveFile(`insights-${figures.to}.json`, JSON.stringify(figures, null, 2)),
  });
  return (
    <Page title="Insights" className="space-y-4 pb-16">
      <header className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <Heading className="grow">Insights</Heading>
        {projects.length > 1 && (
          <select
            aria-label="Project"
            className="field h-8 max-w-40"
            value={project}
            onChange={(event) => setProject(event.target.value)}
          >
            <option value="">Every project</option>
            {projects.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        )}
        {canExport && (
          <Button
            title="Figures of the projects that you administer, with no prompt, content or name"
            disabled={download.isPending}
            onClick={() => download.mutate()}
          >
            <Download /> Export figures
          </Button>
        )}
        <Segments label="How far back" options={windows} value={days} onChange={setDays} />
      </header>
      {download.error && (
        <Notice tone="bad" role="alert">
          Could not export the figures. {explain(download.error)}
        </Notice>
      )}
      {data ? (
        <Figures insights={data} />
      ) : (
        <Pending what="the figures" error={error} retry={refetch} />
      )}
    </Page>
  );
}
