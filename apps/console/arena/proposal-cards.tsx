import type { Challenge } from '@countersign/workflows/protocol/arena';
import type { ArenaView, ProposalView } from '@countersign/workflows/protocol/arena-views';
import type { Shortlist } from '@countersign/workflows/protocol/fit';
import type { SelectRequest } from '@countersign/workflows/protocol/gate';
import { formatSample } from '@countersign/workflows/rules/fit/wording';
import { formatDuration, plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Badge } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { Letter } from './comparison';
import { Objections } from './objections';
import { ProposalWords } from './proposal-words';
import { TrialChecks, TrialSize, TrialVerdict } from './trial';
import { formatSpent, standingState } from './wording';

interface Actions {
  onShowDiff(proposal: string): void;
  /** Left out where the viewer cannot vote. */
  onChoose?: ((proposal: string) => void) | undefined;
}

function Findings({
  proposal: { id, trial, spent },
  record,
  onShowDiff,
}: Pick<CardProps, 'proposal' | 'record' | 'onShowDiff'>): ReactNode {
  const stopped = trial?.evidence.find(
    ({ kind, passed, artifact }) => kind !== 'check' && passed === false && artifact !== null,
  );
  return (
    <div className="space-y-1.5">
      <p className="flex flex-wrap justify-between gap-x-3">
        <TrialVerdict trial={trial} />
        {trial && (
          // biome-ignore lint/a11y/useValidAnchor: it leads to the diff, and picks which one
          <a href="#trials" className="link" onClick={() => onShowDiff(id)}>
            <span className="sr-only">The diff of {id}: </span>
            <TrialSize trial={trial} />
          </a>
        )}
      </p>
      {stopped && (
        <p className="line-clamp-4 text-bad">
          <Untrusted>{stopped.detail}</Untrusted>
        </p>
      )}
      {trial && <TrialChecks trial={trial} />}
      <p className="text-muted text-xs/5">
        Cost {formatSpent(spent)} · {formatDuration(spent.timeMs)}
        {spent.tokens > 0 && ` · ${plural(spent.tokens, 'token')}`}
      </p>
      {record && <p className="text-muted text-xs/5">{record}</p>}
    </div>
  );
}

interface CardProps extends Actions {
  proposal: ProposalView;
  challenges: Challenge[];
  chosen: boolean;
  /** How its agent has done before. */
  record: string | undefined;
  /** Whether any other agent looked at it. */
  examined: boolean;
}

function Card({
  proposal,
  challenges,
  chosen,
  record,
  examined,
  onShowDiff,
  onChoose,
}: CardProps): ReactNode {
  const { id, agent, standing } = proposal;
  return (
    <article
      id={`proposal-${id}`}
      aria-label={`Proposal ${id}`}
      className={`panel row-span-4 grid min-w-0 scroll-mt-4 grid-cols-1 grid-rows-subgrid gap-y-0 divide-y text-sm *:p-3 ${chosen ? 'border-accent ring-1 ring-accent' : ''}`}
    >
      <header className="flex items-center gap-2">
        <h3 className="flex min-w-0 grow items-center gap-2 font-semibold">
          <Letter>{id}</Letter> {agent}
        </h3>
        {standing !== 'open' && <Badge {...standingState(standing === 'selected')} />}
        {onChoose && (
          <Button size="small" className="shrink-0" onClick={() => onChoose(id)}>
            Choose {id}…
          </Button>
        )}
      </header>
      <Findings proposal={proposal} record={record} onShowDiff={onShowDiff} />
      <div>
        <ProposalWords proposal={proposal} />
      </div>
      <div className="space-y-2">
        <h4 className="font-medium">
          {examined ? plural(challenges.length, 'Challenge') : 'No other agent examined it'}
        </h4>
        <Objections objections={challenges} />
      </div>
    </article>
  );
}

function recordOf(agent: string, shortlist: Shortlist | null): string | undefined {
  const proposers = shortlist?.lineups.find(({ role }) => role === 'proposer')?.chosen;
  const placing = proposers?.find((each) => each.agent === agent);
  return placing && `Its record in ${shortlist?.domain}: ${formatSample(placing.inDomain)}`;
}

function columnsFor(count: number): string {
  if (count === 1) return '';
  if (count % 4 === 0) return 'md:grid-cols-2 xl:grid-cols-4';
  return count === 2 ? 'md:grid-cols-2' : 'md:grid-cols-2 lg:grid-cols-3';
}

interface Props extends Actions {
  arena: ArenaView;
  request: SelectRequest;
  shortlist: Shortlist | null;
  chosen: string | undefined;
}

/** Side by side, with the same part of each at the same height. */
export function ProposalCards({
  arena: { proposals, challenges, bids },
  request,
  shortlist,
  chosen,
  onChoose,
  onShowDiff,
}: Props): ReactNode {
  return (
    <div className={`grid grid-cols-1 gap-3 ${columnsFor(proposals.length)}`}>
      {proposals.map((proposal) => (
        <Card
          key={proposal.id}
          proposal={proposal}
          challenges={challenges.filter((challenge) => challenge.proposal === proposal.id)}
          chosen={proposal.id === chosen}
          record={recordOf(proposal.agent, shortlist)}
          examined={request.proposals.some(({ id, examined }) => id === proposal.id && examined)}
          onChoose={bids.some((bid) => bid.proposal === proposal.id) ? onChoose : undefined}
          onShowDiff={onShowDiff}
        />
      ))}
    </div>
  );
}
