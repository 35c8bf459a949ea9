'use client';

import type { InsightsQuery } from '@countersign/workflows/protocol/insights';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { explain, useApi, useApiClient } from '../client/api';
import { saveFile } from '../client/save-file';
import { useAddress } from '../client/use-address';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Heading, Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { Picker } from '../ui/picker';
import { Segments } from '../ui/segments';
import { viewersZone } from '../ui/time';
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
  const address = useAddress();
  const days = windows.find(({ id }) => id === address.get('days'))?.id ?? '30';
  const project = address.get('project');
  const timezone = viewersZone();
  const query: InsightsQuery = { days: Number(days), project: project || undefined };
  const projects = useQuery(api.project.list.queryOptions()).data ?? [];
  const { data, error, refetch } = useQuery(
    api.insight.show.queryOptions(
      { ...query, timezone },
      { ...pace, placeholderData: keepPreviousData },
    ),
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
        {(projects.length > 1 || project) && (
          <Picker
            label="Project"
            every="Every project"
            options={projects.map(({ name }) => name)}
            value={project}
            onChange={(name) => address.set({ project: name })}
          />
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
        <Segments
          label="How far back"
          options={windows}
          value={days}
          onChange={(id) => address.set({ days: id })}
        />
      </header>
      {download.error && (
        <Notice tone="bad" role="alert">
          Could not export the figures. {explain(download.error)}
        </Notice>
      )}
      {data ? (
        <Figures insights={data} timezone={timezone} />
      ) : (
        <Pending what="the figures" error={error} retry={refetch} />
      )}
    </Page>
  );
}
