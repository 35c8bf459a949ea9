import type { RoundSummary } from '@countersign/workflows/protocol/watch-views';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useApi } from '../client/api';
import { polled } from '../client/polling';
import { type Address, roundPath } from '../pipeline/addresses';
import { Button } from '../ui/button';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { RowLink } from '../ui/rows';
import { Ago } from '../ui/time';
import { ToneIcon, toneText } from '../ui/tone';
import { Sentence } from '../ui/untrusted';
import { countsOf, roundState, triggerWords } from './wording';

const ROUNDS_ON_PAGE = 10;

function RoundRow({ round }: { round: RoundSummary }): ReactNode {
  const { tone, label } = roundState(round);
  const { findings } = round;
  return (
    <li className="flex text-sm hover:bg-sunken">
      <RowLink href={roundPath(round.id)}>
        <ToneIcon tone={tone} className="mt-0.5 size-4" />
        <div className="min-w-0 flex-1">
          <p className="flex gap-2">
            <span className="shrink-0 font-medium">Round {round.number}</span>
            <span className={`shrink-0 grow ${toneText[tone]}`}>{label}</span>
            <span className="truncate text-muted">
              <span className="max-sm:hidden">{triggerWords[round.trigger]}, </span>
              <Ago at={round.at} />
            </span>
          </p>
          {findings && (
            <p className="line-clamp-2 text-muted">
              {countsOf(findings)}
              {findings.reason && <Sentence>{`. ${findings.reason}`}</Sentence>}
            </p>
          )}
        </div>
      </RowLink>
    </li>
  );
}

export function RoundList({ project, name }: Address): ReactNode {
  // Where each later page begins. New Rounds move no page but the first.
  const [starts, setStarts] = useState<number[]>([]);
  const { data, error, refetch } = useQuery(
    useApi().watch.rounds.queryOptions(
      { project, name, before: starts.at(-1), limit: ROUNDS_ON_PAGE + 1 },
      { ...polled, placeholderData: keepPreviousData },
    ),
  );
  const rounds = data?.slice(0, ROUNDS_ON_PAGE) ?? [];
  const next = data && data.length > ROUNDS_ON_PAGE ? rounds.at(-1)?.number : undefined;
  return (
    <Section title="Rounds">
      {!data && <Pending what="the Rounds" error={error} retry={refetch} />}
      <ul className="panel divide-y overflow-clip empty:hidden">
        {rounds.map((round) => (
          <RoundRow key={round.id} round={round} />
        ))}
      </ul>
      {(starts.length > 0 || next !== undefined) && (
        <nav aria-label="Pages of Rounds" className="flex justify-end gap-2">
          <Button disabled={starts.length === 0} onClick={() => setStarts(starts.slice(0, -1))}>
            Newer
          </Button>
          <Button
            disabled={next === undefined}
            onClick={() => next !== undefined && setStarts([...new Set([...starts, next])])}
          >
            Older
          </Button>
        </nav>
      )}
    </Section>
  );
}
