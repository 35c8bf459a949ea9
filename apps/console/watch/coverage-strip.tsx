import type { RoundSummary, WatchView } from '@countersign/workflows/protocol/watch-views';
import Link from 'next/link';
import type { KeyboardEvent, ReactNode } from 'react';
import { roundPath } from '../pipeline/addresses';
import { formatTime } from '../ui/time';
import { CoverageMark, Legend, labelOf, markOf } from './coverage-mark';
import { spaced } from './wording';

function describe(round: RoundSummary, sources: string[]): string {
  const parts = sources.map((source) => {
    const code = round.findings?.sources.find(({ name }) => name === source)?.shortcoming?.code;
    return `${source} ${labelOf(markOf(round, source))}${code ? ` (${spaced(code)})` : ''}`;
  });
  return `Round ${round.number}, ${formatTime(round.at, 'short')}: ${parts.join(', ')}`;
}

/** Of the Rounds that looked at the source. */
function tallyOf(rounds: RoundSummary[], source: string): string {
  const marks = rounds.map((round) => markOf(round, source));
  const verified = marks.filter((mark) => mark === 'verified').length;
  const looked = verified + marks.filter((mark) => mark === 'unverified').length;
  return looked === 0 ? 'not looked at' : `${verified} of ${looked} verified`;
}

/** Sixty Rounds are one stop for Tab, and the arrow keys move among them. */
function move(event: KeyboardEvent<HTMLElement>): void {
  const item = event.currentTarget.parentElement;
  const neighbours: Record<string, Element | null | undefined> = {
    ArrowLeft: item?.previousElementSibling,
    ArrowRight: item?.nextElementSibling,
  };
  const link = neighbours[event.key]?.querySelector('a');
  if (!link) return;
  event.preventDefault();
  link.focus();
}

/** A row for each source, and a column for each Round. The newest is beside the names. */
export function CoverageStrip({ watch }: { watch: WatchView }): ReactNode {
  const names = watch.sources.map(({ name }) => name);
  return (
    <div className="panel space-y-2 p-3 sm:px-4">
      <div className="flex gap-2">
        <div aria-hidden="true" className="max-w-[40%] shrink-0 space-y-1 py-1 text-sm/5">
          {watch.sources.map(({ name, optional }) => (
            <p key={name} className="truncate">
              {name} {optional && <span className="text-muted">(optional)</span>}
            </p>
          ))}
        </div>
        <ol aria-label="Coverage of each Round" className="flex min-w-0 grow overflow-x-auto">
          {watch.rounds.map((round, place) => (
            <li key={round.id}>
              <Link
                href={roundPath(round.id)}
                prefetch={false}
                tabIndex={place === 0 ? 0 : -1}
                onKeyDown={move}
                aria-label={describe(round, names)}
                title={describe(round, names)}
                className="block space-y-1 rounded-md px-0.5 py-1 -outline-offset-2 hover:bg-sunken"
              >
                {names.map((name) => (
                  <CoverageMark key={name} mark={markOf(round, name)} />
                ))}
              </Link>
            </li>
          ))}
        </ol>
        <ul className="shrink-0 space-y-1 py-1 text-right text-muted text-sm/5 tabular-nums max-sm:hidden">
          {names.map((name) => (
            <li key={name}>
              <span className="sr-only">{name}: </span>
              {tallyOf(watch.rounds, name)}
            </li>
          ))}
        </ul>
      </div>
      <Legend />
    </div>
  );
}
