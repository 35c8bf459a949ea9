import type { ArenaView } from '@countersign/workflows/protocol/arena-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Badge } from '../ui/tone';
import { TrialInShort, TrialSize } from './trial';
import { formatSpent, standingState } from './wording';

export function Letter({ children }: { children: string }): ReactNode {
  return (
    <span className="inline-flex h-6 min-w-6 shrink-0 items-center justify-center rounded-md border border-line-strong bg-sunken px-1 font-semibold text-sm">
      {children}
    </span>
  );
}

interface Props {
  arena: ArenaView;
  /** The page that has the Proposals in full: empty for this one, `null` if there is none. */
  page: string | null;
}

/** A row for each Proposal, short enough that all of them fit on a phone's screen. */
export function Comparison({ arena: { proposals, challenges }, page }: Props): ReactNode {
  return (
    <ul aria-label="Comparison" className="panel divide-y overflow-clip text-sm">
      {proposals.map(({ id, agent, approach, trial, spent, standing }) => (
        <li key={id}>
          <a
            href={page === null ? undefined : `${page}#proposal-${id}`}
            className="flex items-start gap-2.5 px-3 py-2 -outline-offset-2 [&[href]]:hover:bg-sunken"
          >
            <Letter>{id}</Letter>
            <div className="min-w-0 flex-1 space-y-0.5">
              <div className="flex justify-between gap-2">
                <p className="line-clamp-2 min-w-0">
                  <span className="font-medium">{agent}:</span> “{visibleLine(approach, 200)}”
                </p>
                <span className="max-w-24 shrink-0 text-right text-muted text-xs/5">
                  {formatSpent(spent)}
                </span>
              </div>
              <p className="flex flex-wrap items-center gap-x-2.5 text-muted text-xs/5">
                {standing === 'selected' && <Badge {...standingState(true)} />}
                <TrialInShort trial={trial} />
                <TrialSize trial={trial} />
                <span>
                  {plural(challenges.filter(({ proposal }) => proposal === id).length, 'Challenge')}
                </span>
              </p>
            </div>
          </a>
        </li>
      ))}
    </ul>
  );
}
