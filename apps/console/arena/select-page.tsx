import type { ArenaView } from '@countersign/workflows/protocol/arena-views';
import type { SelectRequest } from '@countersign/workflows/protocol/gate';
import type { GateView } from '@countersign/workflows/protocol/views';
import { type ReactNode, useState } from 'react';
import { OverrideNotice } from '../evidence/ruling';
import { FrozenShortlist } from '../fit/lineup';
import { Aftermath } from '../gate/aftermath';
import { Decision } from '../gate/decision';
import { Particulars } from '../gate/particulars';
import { Request } from '../gate/request';
import { SinceEarlier } from '../gate/since-earlier';
import { Brief } from '../goal/brief';
import { Notice } from '../ui/notice';
import { Section } from '../ui/page';
import { Absentees } from './absentees';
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

  function choose(proposal: string): void {
    const first = bids.find((offer) => offer.proposal === proposal);
    if (!first) return;
    pick(first.id);
    document.getElementById('teams')?.scrollIntoView();
    document.getElementById(radioId(first.id))?.focus({ preventScroll: true });
  }

  return (
    <div className="space-y-7">
      <div className="space-y-3">
        <Aftermath gate={gate} />
        {gate.override && <OverrideNotice override={gate.override} />}
        {won && (
          <Section title="The selection">
            <Selection bid={won} proposals={proposals} decision={gate} />
          </Section>
        )}
        {!won && <Request gate={gate} />}
        {arena.authorsHidden && (
          <Notice tone="plain">
            Policy hides the authors until this gate is decided, so their names are stand-ins.
          </Notice>
        )}
        <div className="xl:hidden">
          <Comparison arena={arena} page="" />
        </div>
      </div>
      <Section
        title={arena.round > 1 ? `The Proposals of round ${arena.round}` : 'The Proposals'}
        aside={
          <>
            <a href="#brief" className="link">
              What was asked
            </a>
            <a href="#teams" className="link">
              {canVote ? 'Decide' : 'The teams'}
            </a>
          </>
        }
      >
        <ProposalCards
          arena={arena}
          request={request}
          chosen={won ? won.proposal : bid?.proposal}
          onShowDiff={setDiffShown}
          onChoose={canVote ? choose : undefined}
        />
      </Section>
      <Absentees absent={arena.absent} />
      <div className={`${twoColumns} lg:grid-cols-2 lg:grid-rows-[auto_1fr] lg:gap-y-4`}>
        <Teams arena={arena} picked={picked} onPick={pick} />
        <div className="lg:row-span-2">
          <BidContract bid={bid} signed={won !== undefined && bid === won} />
        </div>
        <Decision gate={gate} className="self-start">
          {(voting) => <SelectBallot choices={gate.choices} picked={picked} voting={voting} />}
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
          <Brief
            title={gate.title}
            brief={gate.brief}
            constraints={gate.constraints}
            prefer={gate.prefer}
          />
        </div>
        <Particulars gate={gate} className="" />
      </div>
    </div>
  );
}
