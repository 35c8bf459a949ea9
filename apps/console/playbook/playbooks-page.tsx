'use client';

import type { PlaybookSummary, TriggerView } from '@countersign/workflows/protocol/playbook-views';
import { useQuery } from '@tanstack/react-query';
import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { PipelineList, PipelineName } from '../pipeline/pipeline-list';
import { Command } from '../ui/command';
import { Empty } from '../ui/empty';
import { Ago, Due } from '../ui/time';
import { ToneIcon, toneText } from '../ui/tone';
import { playbookState } from './wording';

const triggerLabels: Record<TriggerView['kind'], string> = {
  cron: 'On a schedule',
  webhook: 'By webhook',
  after: 'After a Playbook',
};

function PlaybookRow({ playbook }: { playbook: PlaybookSummary }): ReactNode {
  const { tone, label } = playbookState(playbook);
  const { lastRun, nextAt, paused, triggers } = playbook;
  const starts = [...new Set(triggers.map(({ kind }) => triggerLabels[kind]))].join(', ');
  return (
    <>
      <ToneIcon tone={tone} className="mt-0.75 size-4" />
      <div className="min-w-0 flex-1 items-center gap-4 md:flex">
        <PipelineName {...playbook} />
        <p className="flex gap-3 text-muted text-xs/5 md:gap-4 md:text-sm">
          <span className={`shrink-0 md:w-28 ${toneText[tone]}`}>{label}</span>
          <span className="shrink-0 max-md:empty:hidden md:w-22">
            {lastRun && <Ago at={lastRun.askedAt} />}
          </span>
          <span className="truncate md:w-36 md:text-right">
            {nextAt && !paused ? (
              <>
                Next <Due at={nextAt} />
              </>
            ) : (
              starts || 'On request'
            )}
          </span>
        </p>
      </div>
    </>
  );
}

export function PlaybooksPage(): ReactNode {
  const query = useQuery(useApi().playbook.list.queryOptions({}, polled));
  return (
    <PipelineList
      kind="playbook"
      title="Playbooks"
      query={query}
      row={(playbook) => <PlaybookRow playbook={playbook} />}
    >
      <Empty icon={Repeat} title="No Playbooks yet">
        <p>
          A Playbook is a Goal that you repeat, with inputs and triggers. Open a finished Goal and
          press Save as a Playbook, or apply a file that has{' '}
          <code className="whitespace-nowrap text-ink text-sm">kind: playbook</code>:
        </p>
        <Command>countersign apply playbook.yaml</Command>
      </Empty>
    </PipelineList>
  );
}
