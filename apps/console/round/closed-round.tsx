import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import { plural } from '@countersign/workflows/rules/wording';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { useAddress } from '../client/use-address';
import { pageNumber } from '../client/use-list-state';
import { Fact, Facts } from '../ui/facts';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Time } from '../ui/time';
import { Code, Sentence, ShortDigest } from '../ui/untrusted';
import { findingsState, formatCount } from '../watch/wording';
import { Acts } from './acts';
import { Decisions } from './decisions';
import { Explanation } from './explanation';
import { Rejections } from './rejections';
import { Replay } from './replay';
import { REPORTED_ON_PAGE, Reported } from './reported';
import { Sources } from './sources';

function headlineOf({ coverage, conclusion }: RoundView): string {
  if (coverage === 'not_applicable') return 'It was off duty, and did not look.';
  if (coverage === 'unverified') return 'It did not see everything, so more may be wrong.';
  const seen = 'Every required source answered in full';
  if (conclusion === 'clear') return `${seen}, and nothing reaches a level.`;
  return conclusion === 'findings' ? `${seen}.` : `${seen}, but nothing can be concluded.`;
}

function Standing({ round }: { round: RoundView }): ReactNode {
  const { coverage, conclusion, reason, alarms, dryRun, executions } = round;
  const isWhole = coverage === 'verified' && conclusion === 'findings';
  const unconfirmed = executions.filter(({ status }) => status !== 'confirmed').length;
  return (
    <div className="mb-5 space-y-2">
      {dryRun && <Notice tone="plain">A dry run: nothing was sent, started or changed.</Notice>}
      <Notice tone={isWhole ? 'plain' : findingsState(round).tone}>
        <strong className="font-medium">{headlineOf(round)}</strong>{' '}
        {reason && <Sentence>{reason}</Sentence>}
      </Notice>
      {alarms
        .filter((text) => !reason?.includes(text))
        .map((text) => (
          <Notice key={text} tone="waiting">
            <Sentence>{text}</Sentence>
          </Notice>
        ))}
      {!dryRun && unconfirmed > 0 && (
        <Notice tone="bad">
          {plural(unconfirmed, 'act')} could not be confirmed. The next Round decides again.
        </Notice>
      )}
    </div>
  );
}

function Particulars({ round }: { round: RoundView }): ReactNode {
  return (
    <div className="space-y-6">
      <Sources sources={round.sources} />
      <Section title="Handoff">
        <ul className="list-disc space-y-0.5 pl-4 text-sm marker:text-muted">
          {[...new Set(round.handoff)].map((line) => (
            <li key={line}>
              <Sentence>{line}</Sentence>
            </li>
          ))}
        </ul>
      </Section>
      <Section title="Details">
        <Facts>
          <Fact label="Coverage">{round.coverage.replace('_', ' ')}</Fact>
          <Fact label="Records">
            {formatCount(round.records)}
            {round.filtered > 0 && `, of which ${formatCount(round.filtered)} were left out`}
          </Fact>
          {round.closedAt && (
            <Fact label="Closed">
              <Time at={round.closedAt} format="short" />
            </Fact>
          )}
          <Fact label="Round">
            <Code>{round.id}</Code>
          </Fact>
          <Fact label="Definition">
            <ShortDigest>{round.definition}</ShortDigest>
          </Fact>
        </Facts>
      </Section>
      <Replay id={round.id} />
    </div>
  );
}

export function ClosedRound({ id }: { id: string }): ReactNode {
  const address = useAddress();
  const page = pageNumber(address.get('reported'));
  const setPage = (next: number): void => address.set({ reported: next > 1 ? String(next) : '' });
  // Those that act come first, so the first pages are what was reported. Its objects' states change.
  const {
    data: round,
    error,
    refetch,
  } = useQuery(
    useApi().watch.round.queryOptions(
      { id, offset: (page - 1) * REPORTED_ON_PAGE, limit: REPORTED_ON_PAGE },
      { ...polled, placeholderData: keepPreviousData },
    ),
  );
  if (!round) return <Pending what="the Round" error={error} retry={refetch} />;
  return (
    <>
      <Standing round={round} />
      <div className="grid grid-cols-1 gap-x-8 gap-y-7 lg:grid-cols-[minmax(0,1fr)_19rem] lg:grid-rows-[auto_1fr]">
        <div className="space-y-7">
          <Reported round={round} page={page} onPage={setPage} />
          <Explanation explanation={round.explanation} />
          <Acts {...round} />
          <Rejections {...round} />
        </div>
        <div className="lg:row-span-2">
          <Particulars round={round} />
        </div>
        {round.total > 0 && <Decisions round={round} />}
      </div>
    </>
  );
}
