import type { ArenaView } from '@countersign/workflows/protocol/arena-views';
import type { SelectRequest } from '@countersign/workflows/protocol/gate';
import type { GateView } from '@countersign/workflows/protocol/views';
import { type ReactNode, useState } from 'react';
import { useShortcuts } from '../client/use-shortcuts';
import { OverrideNotice } from '../evidence/ruling';
import { FrozenShortlist } from '../fit/lineup';
import { Aftermath } from '../gate/aftermath';
import { Asked } from '../gate/asked';
import { Decision } from '../gate/decision';
import { Particulars } from '../gate/particulars';
import { Request } from '../gate/request';
import { SinceEarlier } from '../gate/since-earlier';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { KeyHints } from '../ui/rows';
import { Absentees } from './absentees';
import { Cautions } from './cautions';
import { Comparison } from './comparison';
import { ProposalCards } from './proposal-cards';
import { SelectBallot } from './select-ballot';
import { Selection } from './selection';
import { BidContract, radioId, Teams } from './teams';
import { TrialDiffs } from './trial-diffs';

const twoColumns = 'grid grid-cols-1 gap-x-8 gap-y-7';

interface Props {
  gate: GateView;
  goalId: string;
  arena: ArenaView;
  request: SelectRequest;
}

/** What is being decided, what the agents were asked, and on a narrow screen the Proposals in short. */
function Opening({ gate, arena }: Pick<Props, 'gate' | 'arena'>): ReactNode {
  const won = arena.bids.find(({ id }) => id === arena.selected);
  return (
    <div className={`${twoColumns} lg:has-[>#brief]:grid-cols-[minmax(0,1fr)_19rem]`}>
      <div className="space-y-3">
        <Aftermath gate={gate} />
        {gate.override && <OverrideNotice override={gate.override} />}
        {won ? (
          <Section title="The selection">
            <Selection bid={won} proposals={arena.proposals} decision={gate} />
          </Section>
        ) : (
          <Request gate={gate} />
        )}
        {arena.authorsHidden && (
          <Notice tone="plain">
            Policy hides the authors until this gate is decided, so their names are stand-ins.
          </Notice>
        )}
        <div className="xl:hidden">
          <Comparison arena={arena} page="" />
        </div>
      </div>
      <Asked gate={gate} at="start" />
    </div>
  );
}

/** On a narrow screen the ballot is far down. This stays at the foot until the ballot is near. */
function WayToBallot(): ReactNode {
  return (
    <div className="sticky bottom-0 z-20 -mx-4 border-y bg-panel px-4 py-3 sm:-mx-6 sm:px-6 lg:hidden">
      <Button
        variant="primary"
        size="large"
        className="w-full"
        onClick={() => document.getElementById('teams')?.scrollIntoView()}
      >
        Pick a Proposal and decide
      </Button>
    </div>
  );
}

/** A `select` gate. Nothing is picked at first, so that the page favours no Proposal. */
export function SelectPage({ gate, goalId, arena, request }: Props): ReactNode {
  const [touched, setTouched] = useState<string | null>(null);
  const [diffShown, setDiffShown] = useState<string>();
  const { bids, proposals, selected } = arena;
  const picked = touched ?? selected;
  const bid = bids.find(({ id }) => id === picked);
  const won = bids.find(({ id }) => id === selected);
  const canVote = gate.status === 'open' && gate.cannotVote === null;

  function pick(id: string): void {
    setTouched(id);
    setDiffShown(undefined);
  }

  /** Picks the Proposal's first team, and shows its Contract. Answers that team's id. */
  function turnTo(proposal: string): string | undefined {
    const id = bids.find((offer) => offer.proposal === proposal)?.id;
    if (!id) return undefined;
    pick(id);
    document.getElementById('teams')?.scrollIntoView();
    return id;
  }

  function choose(proposal: string): void {
    const id = turnTo(proposal);
    if (id) document.getElementById(radioId(id))?.focus({ preventScroll: true });
  }

  useShortcuts(Object.fromEntries(proposals.map(({ id }, index) => [index + 1, () => turnTo(id)])));

  return (
    <div className="space-y-7">
      <div className="space-y-7">
        <Opening gate={gate} arena={arena} />
        <Section
          title={arena.round > 1 ? `The Proposals of round ${arena.round}` : 'The Proposals'}
          aside={
            <>
              {canVote && <KeyHints hints={[[[`1–${Math.min(proposals.length, 9)}`], 'pick']]} />}
              <a href="#teams" className="link">
                {canVote ? 'Decide' : 'The teams'}
              </a>
            </>
          }
        >
          <ProposalCards
            arena={arena}
            request={request}
            shortlist={gate.shortlist}
            chosen={won ? won.proposal : bid?.proposal}
            onShowDiff={setDiffShown}
            onChoose={canVote ? choose : undefined}
          />
        </Section>
        {canVote && <WayToBallot />}
      </div>
      <Absentees absent={arena.absent} />
      <div className={`${twoColumns} lg:grid-cols-2 lg:grid-rows-[auto_1fr] lg:gap-y-4`}>
        <Teams arena={arena} picked={picked} onPick={pick} />
        <div className="lg:row-span-2">
          <BidContract bid={bid} signed={won !== undefined && bid === won} />
        </div>
        <Decision gate={gate} className="self-start">
          {(voting) => (
            <>
              <Cautions arena={arena} proposal={bid?.proposal} />
              <SelectBallot choices={gate.choices} picked={picked} voting={voting} />
            </>
          )}
        </Decision>
      </div>
      <div className={`${twoColumns} lg:grid-cols-[minmax(0,1fr)_19rem]`}>
        <div className="space-y-7">
          <TrialDiffs
            goalId={goalId}
            proposals={proposals}
            shown={diffShown ?? bid?.proposal}
            onShow={setDiffShown}
          />
          {gate.supersedes && <SinceEarlier gate={gate} earlierId={gate.supersedes} />}
          <FrozenShortlist shortlist={gate.shortlist} />
          <Asked gate={gate} at="end" />
        </div>
        <Particulars gate={gate} className="" />
      </div>
    </div>
  );
}
