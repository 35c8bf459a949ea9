'use client';

import type { ExportFormat } from '@countersign/workflows/protocol/audit';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Download, SearchX } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi, useApiClient } from '../../client/api';
import { saveExport } from '../../client/save-export';
import { PAGE_SIZE } from '../../client/use-list-state';
import { Button } from '../../ui/button';
import { Empty } from '../../ui/empty';
import { Failure } from '../../ui/labelled';
import { Heading, Page } from '../../ui/page';
import { Pending } from '../../ui/pending';
import { Filters } from './filters';
import { TrailRow } from './trail-row';
import { type TrailState, useTrailState } from './use-trail-state';
import { Verify } from './verify';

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
  const download = useMutation({
    mutationFn: (format: ExportFormat) =>
      saveExport(`countersign-audit.${format}`, (cursor) =>
        client.audit.export.query({ ...trail.filter, format, cursor }),
      ),
  });
  return (
    <Page title="Audit" className="space-y-4 pb-16">
      <div className="flex flex-wrap items-start gap-2">
        <div className="grow basis-80 space-y-1">
          <Heading>Audit</Heading>
          <p className="text-muted text-sm">
            Every act, as the ledger holds it. For who approved what, see{' '}
            <Link href="/decisions" prefetch={false} className="link">
              Decisions
            </Link>
            .
          </p>
        </div>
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
      </div>
      <Failure error={download.error} />
      {me?.adminOfEveryProject && <Verify />}
      <Filters trail={trail} />
      <Trail trail={trail} />
    </Page>
  );
}
