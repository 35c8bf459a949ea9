'use client';

import type { DecisionPage } from '@countersign/workflows/protocol/decision-views';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { Download, Stamp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi, useApiClient } from '../client/api';
import { saveExport } from '../client/save-export';
import { PAGE_SIZE } from '../client/use-list-state';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Failure } from '../ui/labelled';
import { Pager } from '../ui/list-controls';
import { Heading, Page } from '../ui/page';
import { Pending } from '../ui/pending';
import { Answer } from './answer';
import { DecisionRow } from './decision-row';
import { Filters } from './filters';
import { type Question, useQuestion } from './use-question';

/** It counts a whole period, so it asks by the clock and not at every Goal's progress. */
const slowly = { meta: { immutable: true }, refetchInterval: 60_000 };

function Findings({ page, question }: { page: DecisionPage; question: Question }): ReactNode {
  const { ask, clear, isNarrowed } = question;
  if (page.totals.all === 0 && !page.cutAt) {
    return (
      <div className="panel">
        <Empty
          icon={Stamp}
          title={isNarrowed ? 'No decision matches' : 'Nothing has been decided yet'}
        >
          <p>A gate is listed here once a person or a rule has decided it, or it has lapsed.</p>
          {isNarrowed && <Button onClick={clear}>Show every decision</Button>}
        </Empty>
      </div>
    );
  }
  return (
    <>
      <Answer page={page} question={question} />
      <ol aria-label="Decisions" className="panel divide-y empty:hidden">
        {page.decisions.map((decision) => (
          <DecisionRow key={decision.gate} decision={decision} />
        ))}
      </ol>
      <Pager
        list={{
          page: question.page,
          update: (next) => {
            ask({ page: String(next.page) });
            scrollTo(0, 0);
          },
        }}
        more={question.page * PAGE_SIZE < page.totals.all}
      />
    </>
  );
}

export function DecisionsPage(): ReactNode {
  const client = useApiClient();
  const question = useQuestion();
  const { filter, page } = question;
  const { data, error, refetch, isPlaceholderData } = useQuery(
    useApi().decision.list.queryOptions(
      { ...filter, offset: (page - 1) * PAGE_SIZE, limit: PAGE_SIZE },
      { ...slowly, placeholderData: keepPreviousData },
    ),
  );
  const download = useMutation({
    mutationFn: () =>
      saveExport('countersign-decisions.csv', (cursor) =>
        client.decision.export.query({ ...filter, cursor }),
      ),
  });
  return (
    <Page title="Decisions" className="space-y-4 pb-16">
      <header className="flex flex-wrap items-start gap-2">
        <div className="grow basis-64 space-y-1">
          <Heading>Decisions</Heading>
          <p className="text-muted text-sm">
            Who approved what, and on what evidence, in the projects that you can read.
          </p>
        </div>
        {question.isNarrowed && (
          <Button variant="quiet" className="max-sm:order-last" onClick={question.clear}>
            Clear the filters
          </Button>
        )}
        <Button disabled={download.isPending} onClick={() => download.mutate()}>
          <Download /> {download.isPending ? 'Exporting…' : 'Export as CSV'}
        </Button>
      </header>
      <Failure error={download.error} />
      <Filters question={question} deciders={data?.totals.deciders ?? []} />
      {data && !isPlaceholderData ? (
        <Findings page={data} question={question} />
      ) : (
        <Pending what="the decisions" error={error} retry={refetch} />
      )}
    </Page>
  );
}
