'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { EAGER_POLL_MS } from '../client/polling';
import { pipelinePath } from '../pipeline/addresses';
import { Header } from '../pipeline/header';
import { Notice } from '../ui/notice';
import { Page } from '../ui/page';
import { PendingPage } from '../ui/pending';
import { Time } from '../ui/time';
import { roundState, triggerWords } from '../watch/wording';
import { ClosedRound } from './closed-round';

export function RoundPage({ id }: { id: string }): ReactNode {
  const {
    data: round,
    error,
    refetch,
  } = useQuery(
    useApi().watch.progress.queryOptions(
      { id },
      { refetchInterval: ({ state }) => state.data?.findings === null && EAGER_POLL_MS },
    ),
  );
  if (!round) return <PendingPage what="the Round" among="Watches" error={error} retry={refetch} />;
  const { project, watch: name, number, dryRun } = round;
  const numbered = number > 0 ? `Round ${number}` : 'The next Round';
  const title = `${dryRun ? 'Dry run' : numbered} of ${name}`;
  return (
    <Page title={title}>
      <Header
        parent={{ href: pipelinePath('watch', { project, name }), label: name }}
        project={project}
        state={roundState(round)}
        title={title}
        about={
          <>
            <Time at={round.at} format="short" />, {triggerWords[round.trigger]}
          </>
        }
      />
      {round.findings ? (
        <ClosedRound id={id} />
      ) : (
        <Notice tone="active">
          {round.stage === 'queued'
            ? 'It waits for its turn: a Watch holds one Round at a time, and none while it is paused.'
            : 'It is under way.'}{' '}
          What it decides appears here when it closes.
        </Notice>
      )}
    </Page>
  );
}
