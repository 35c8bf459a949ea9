import { BarrierKind } from '../protocol/arena';
import type { GateOption, SelectRequest } from '../protocol/gate';
import { endOf, openingOf, roundIn, trialResultOf } from './barrier';
import { bidsIn } from './selection';
import { frozenIn, type Story } from './story';
import { visibleLine } from './visible-text';

const LONGEST_GIST = 100;

export function selectRequest(
  story: Story,
  { round, bids, leftOut }: Pick<SelectRequest, 'round' | 'bids' | 'leftOut'>,
): SelectRequest {
  const frozen = frozenIn(story);
  const { proposals, challenges, absent } = roundIn(story, round);
  const examined = examinedIn(story, round);
  return {
    kind: 'select',
    version: 1,
    goal: frozen.link.content,
    round,
    trials: frozen.content.submission.arena?.trial ?? false,
    proposals: proposals.map((proposal) => {
      const against = challenges.filter((challenge) => challenge.proposal === proposal.id);
      return {
        id: proposal.id,
        agent: proposal.agent,
        digest: proposal.digest,
        trial: trialResultOf(story, proposal),
        examined: against.length > 0 || examined.includes(proposal.id),
        challenges: against.map(({ agent, kind, about, claim }) => ({
          from: 'challenge',
          agent,
          kind,
          about,
          claim,
        })),
      };
    }),
    bids,
    leftOut,
    absent,
    timedOut: BarrierKind.options.filter(
      (kind) => endOf(story, { round, kind })?.by === 'deadline',
    ),
  };
}

/** An option's agent is the author of its Proposal. Its label names nobody. */
export function optionsToSelect(story: Story, { round }: SelectRequest): GateOption[] {
  const bids = bidsIn(story, round);
  return roundIn(story, round).proposals.flatMap(({ id, agent, approach }) =>
    bids
      .filter(({ proposal }) => proposal === id)
      .map((bid) => {
        const team = bid.members.length > 1 ? `With a team of ${bid.members.length}: ` : '';
        return { id: bid.id, agent, label: team + visibleLine(approach, LONGEST_GIST) };
      }),
  );
}

/** The ids of the Proposals that were assigned to a challenger who answered. */
function examinedIn(story: Story, round: number): string[] {
  const name = { round, kind: 'challenge' } as const;
  const absent = endOf(story, name)?.absent.map(({ agent }) => agent) ?? [];
  const seats = openingOf(story, name)?.content.seats ?? [];
  return seats.filter(({ agent }) => !absent.includes(agent)).flatMap(({ proposals }) => proposals);
}
