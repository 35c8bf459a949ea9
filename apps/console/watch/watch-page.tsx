'use client';

import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import type { WatchView } from '@countersign/workflows/protocol/watch-views';
import { useMutation, useQuery } from '@tanstack/react-query';
import { FlaskConical, Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { type Address, roundPath } from '../pipeline/addresses';
import { DefinitionSection } from '../pipeline/definition-section';
import { Header } from '../pipeline/header';
import { PauseButton, PausedNotice } from '../pipeline/pause';
import { Button, ButtonLink } from '../ui/button';
import { Command } from '../ui/command';
import { Failure } from '../ui/labelled';
import { Notice } from '../ui/notice';
import { Page, Section } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { Sentence } from '../ui/untrusted';
import { CoverageStrip } from './coverage-strip';
import { Objects } from './objects';
import { Particulars } from './particulars';
import { PushRows } from './push-rows';
import { RoundList } from './round-list';
import { Suggestions } from './suggestions';
import { watchState } from './wording';

function BlindSpot({ rounds }: WatchView): ReactNode {
  const last = rounds.find(({ findings }) => findings && findings.coverage !== 'not_applicable');
  if (last?.findings?.coverage !== 'unverified') return null;
  const open = (
    <ButtonLink size="small" href={roundPath(last.id)}>
      Open Round {last.number}
    </ButtonLink>
  );
  return (
    <Notice tone="bad" action={open}>
      <strong className="font-medium">It did not see everything.</strong>{' '}
      <Sentence>{last.findings.reason ?? ''}</Sentence>
    </Notice>
  );
}

function NoRound({ project, name, sources, canOperate }: WatchView): ReactNode {
  const place = project === DEFAULT_PROJECT ? '' : ` --project ${project}`;
  const takesRows = sources.some(({ kind }) => kind === 'push');
  return (
    <div className="panel space-y-2 p-4 text-muted text-sm">
      <p>
        No Round yet.{' '}
        {canOperate
          ? 'Press Dry run to see what it would decide, or Run now to hold the first.'
          : 'An operator can hold the first.'}
        {takesRows && ' To give it rows:'}
      </p>
      {takesRows && <Command>{`countersign watch push ${name} rows.csv${place}`}</Command>}
    </div>
  );
}

export function WatchPage(address: Address): ReactNode {
  const api = useApi();
  const router = useRouter();
  const { data: watch, error, refetch } = useQuery(api.watch.show.queryOptions(address, polled));
  const run = useMutation(
    api.watch.run.mutationOptions({ onSuccess: ({ id }) => router.push(roundPath(id)) }),
  );
  if (!watch) return <PendingPage what="the Watch" among="Watches" error={error} retry={refetch} />;
  const hasRun = watch.rounds.length > 0;
  const ask = (dryRun: boolean): unknown => run.isPending || run.mutate({ ...address, dryRun });
  return (
    <Page title={watch.name}>
      <Header
        parent={{ href: '/watches', label: 'Watches' }}
        project={watch.project}
        state={watchState(watch)}
        title={watch.name}
        about={watch.description}
      >
        {watch.canOperate && !watch.paused && (
          <Button variant="primary" aria-disabled={run.isPending} onClick={() => ask(false)}>
            <Play /> Run now
          </Button>
        )}
        {watch.canOperate && (
          <Button aria-disabled={run.isPending} onClick={() => ask(true)}>
            <FlaskConical /> Dry run
          </Button>
        )}
        {watch.canOperate && !watch.paused && <PushRows watch={watch} />}
        {watch.canOperate && !watch.paused && <PauseButton kind="watch" {...address} />}
      </Header>
      <div className="mb-5 space-y-3 empty:hidden">
        <Failure error={run.error ?? error} />
        {watch.paused && <PausedNotice kind="watch" {...address} text={watch.paused} />}
        <BlindSpot {...watch} />
      </div>
      <div className="grid grid-cols-1 gap-x-8 gap-y-7 lg:grid-cols-[minmax(0,1fr)_19rem] lg:grid-rows-[auto_1fr]">
        <div className="space-y-7">
          <Section title="Coverage" aside={hasRun && 'A column is a Round, the newest first'}>
            {hasRun ? <CoverageStrip watch={watch} /> : <NoRound {...watch} />}
          </Section>
          {hasRun && <Objects watch={watch} />}
          {hasRun && <Suggestions watch={watch} />}
        </div>
        <div className="lg:row-span-2">
          <Particulars watch={watch} />
        </div>
        <div className="space-y-7">
          {hasRun && <RoundList {...address} />}
          <DefinitionSection definition={watch.definition} canEdit={watch.canAdminister} />
        </div>
      </div>
    </Page>
  );
}
