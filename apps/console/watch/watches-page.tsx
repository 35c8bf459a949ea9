'use client';

import type { WatchSummary } from '@countersign/workflows/protocol/watch-views';
import { plural } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import { Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { PipelineList, PipelineName } from '../pipeline/pipeline-list';
import { Command } from '../ui/command';
import { Empty } from '../ui/empty';
import { Due } from '../ui/time';
import { ToneIcon, toneText } from '../ui/tone';
import { CoverageMark, markOf } from './coverage-mark';
import { formatCount, watchState } from './wording';

const SHOWN_ROUNDS = 10;

function LatestRounds({ rounds }: Pick<WatchSummary, 'rounds'>): ReactNode {
  if (rounds.length === 0) return null;
  const verified = rounds.filter((round) => markOf(round) === 'verified').length;
  const label = `${verified} of the last ${plural(rounds.length, 'Round')} verified`;
  return (
    <span role="img" aria-label={label} title={label} className="flex gap-0.5 max-md:my-1 md:w-45">
      {rounds.map((round) => (
        <CoverageMark key={round.id} mark={markOf(round)} size="size-4" />
      ))}
    </span>
  );
}

function WatchRow({ watch }: { watch: WatchSummary }): ReactNode {
  const { tone, label } = watchState(watch);
  return (
    <>
      <ToneIcon tone={tone} className="mt-0.75 size-4" />
      <div className="min-w-0 flex-1 items-center gap-4 md:flex">
        <PipelineName {...watch} />
        <LatestRounds rounds={watch.rounds.slice(0, SHOWN_ROUNDS)} />
        <p className="flex gap-3 text-muted text-xs/5 md:gap-4 md:text-sm">
          <span className={`shrink-0 md:w-22 ${toneText[tone]}`}>{label}</span>
          <span className="shrink-0 tabular-nums md:w-20">{formatCount(watch.open)} open</span>
          <span className="truncate md:w-36 md:text-right" title={watch.schedule}>
            {watch.nextRunAt ? (
              <>
                Next <Due at={watch.nextRunAt} />
              </>
            ) : (
              watch.schedule
            )}
          </span>
        </p>
      </div>
    </>
  );
}

export function WatchesPage(): ReactNode {
  const query = useQuery(useApi().watch.list.queryOptions({}, polled));
  return (
    <PipelineList
      kind="watch"
      title="Watches"
      query={query}
      row={(watch) => <WatchRow watch={watch} />}
    >
      <Empty icon={Radar} title="No Watches yet">
        <p>
          A Watch looks at your sources, proves that it saw them all, and reports what is worth
          attention. An admin can start one under Admin, Definitions, or apply a file that has{' '}
          <code className="whitespace-nowrap text-ink text-sm">kind: watch</code>:
        </p>
        <Command>countersign apply watch.yaml</Command>
      </Empty>
    </PipelineList>
  );
}
