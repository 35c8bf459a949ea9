'use client';

import type { ExportFormat } from '@countersign/workflows/protocol/audit';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Download, SearchX, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { explain, useApi, useApiClient } from '../../client/api';
import { saveFile } from '../../client/save-file';
import { PAGE_SIZE } from '../../client/use-list-state';
import { Button } from '../../ui/button';
import { Empty } from '../../ui/empty';
import { Notice } from '../../ui/notice';
import { Heading, Page } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Filters } from './filters';
import { Report } from './report';
import { TrailRow } from './trail-row';
import { type TrailState, useTrailState } from './use-trail-state';

function Trail({ trail: { values, filter, before, go } }: { trail: TrailState }): ReactNode {
  const { data, error, refetch } = useQuery(
    useApi().audit.list.queryOptions(
      { ...filter, before, limit: PAGE_SIZE },
      { placeholderData: keepPreviousData },
    ),
  );
  if (!data) return <Pending what="the audit trail" error={error} retry={refetch} />;
  const { rows, next } = data;
  return (
    <>
      {rows.length > 0 ? (
        <ul aria-label="Audit trail" className="panel divide-y">
          {rows.map((row) => (
            <TrailRow key={`${row.chain}/${row.sequence}`} row={row} />
          ))}
        </ul>
      ) : (
        <div className="panel">
          <Empty icon={SearchX} title="Nothing matches">
            {next === null ? 'Try fewer filters.' : 'There are older rows to look through.'}
          </Empty>
        </div>
      )}
      {(before !== undefined || next !== null) && (
        <nav aria-label="Pages" className="flex justify-end gap-2">
          <Button disabled={before === undefined} onClick={() => go(values)}>
            Newest
          </Button>
          <Button disabled={next === null} onClick={() => go(values, next ?? undefined)}>
            Older
          </Button>
        </nav>
      )}
    </>
  );
}

export function AuditPage(): ReactNode {
  const client = useApiClient();
  const trail = useTrailState();
  const { data: me } = useQuery(useApi().auth.me.queryOptions());
  const verify = useMutation({ mutationFn: () => client.audit.verify.query({}) });
  const download = useMutation({
    async mutationFn(format: ExportFormat) {
      // Without the byte order mark, a spreadsheet takes UTF-8 for its own code page.
      const parts: BlobPart[] = format === 'csv' ? ['\uFEFF'] : [];
      let cursor: string | undefined;
      do {
        const { text, next } = await client.audit.export.query({ ...trail.filter, format, cursor });
        parts.push(new Blob([text]));
        cursor = next ?? undefined;
      } while (cursor);
      saveFile(`countersign-audit.${format}`, ...parts);
    },
  });
  const error = verify.error ?? download.error;
  return (
    <Page title="Audit" className="space-y-4 pb-16">
      <div className="flex flex-wrap items-center gap-2">
        <Heading className="grow">Audit</Heading>
        {(['csv', 'jsonl'] as const).map((format) => (
          <Button
            key={format}
            disabled={download.isPending}
            onClick={() => download.mutate(format)}
          >
            <Download />
            <span className="sr-only">Download as </span>
            {format === 'csv' ? 'CSV' : 'JSON Lines'}
          </Button>
        ))}
        {me?.adminOfEveryProject && (
          <Button variant="primary" disabled={verify.isPending} onClick={() => verify.mutate()}>
            <ShieldCheck />
            {verify.isPending ? 'Verifying…' : 'Verify'}
          </Button>
        )}
      </div>
      {error && (
        <Notice tone="bad" role="alert">
          {explain(error)}
        </Notice>
      )}
      {verify.data && <Report report={verify.data} />}
      <Filters trail={trail} />
      <Trail trail={trail} />
    </Page>
  );
}
