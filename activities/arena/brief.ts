import type { Transaction } from '@countersign/prisma/client';
import { ProposeAnswer } from '@countersign/workflows/protocol/answers';
import type { Barrier } from '@countersign/workflows/protocol/arena';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Duty } from '@countersign/workflows/protocol/duty';
import { barrierOf, openingOf, roundIn } from '@countersign/workflows/rules/barrier';
import { turnsAt } from '@countersign/workflows/rules/barrier-standing';
import { frozenIn, type Story } from '@countersign/workflows/rules/story';
import { showProposals } from './shown-proposal';

interface Seat {
  duty: Duty;
  agent: string;
}

const roles = { propose: 'proposer', challenge: 'challenger', bid: 'bidder' } as const;

/** The part of the story that a turn behind a barrier may know, and its Capsule's own fields. */
export async function arenaBrief(
  tx: Transaction,
  story: Story,
  seat: Seat,
): Promise<{ story: Story; capsule: Partial<Capsule> & Pick<Capsule, 'budgetLeft'> }> {
  const name = barrierOf(seat.duty);
  const barrier = name && openingOf(story, name)?.content;
  if (!barrier) throw new Error(`A ${seat.duty.kind} turn needs an open barrier`);
  return {
    story: knownTo(story, barrier, seat.agent),
    capsule: {
      role: roles[barrier.kind],
      budgetLeft: barrier.budgetLeft,
      ...(await subjectOf(tx, story, barrier, seat)),
    },
  };
}

/** The Goal, the base's checks, what people said, and the seat's own turns. Nothing else. */
function knownTo(story: Story, barrier: Barrier, agent: string): Story {
  const own = new Set(turnsAt(story, barrier, agent).map(({ content }) => content.number));
  return story.filter((event) => {
    switch (event.type) {
      case 'goal.submitted':
      case 'goal.frozen':
        return true;
      case 'gate.opened':
        return ['submit', 'select', 'budget'].includes(event.content.request.kind);
      case 'gate.decided':
        return ['submit', 'select', 'budget'].includes(event.content.kind);
      case 'tree.verified':
        return event.content.artifact === null;
      case 'turn.ended':
        return own.has(event.content.number);
      case 'artifact.published':
        return own.has(event.content.turn);
      default:
        return false;
    }
  });
}

async function subjectOf(
  tx: Transaction,
  story: Story,
  barrier: Barrier,
  { duty, agent }: Seat,
): Promise<Partial<Capsule>> {
  if (duty.kind === 'trial') {
    const answers = turnsAt(story, barrier, agent).map(({ content }) => content.answer);
    const own = ProposeAnswer.parse(answers.find((answer) => answer?.kind === 'proposal'));
    return { trial: true, proposals: [{ ...own, id: 'yours', trial: null, challenges: [] }] };
  }
  if (duty.kind === 'propose') {
    const trial = frozenIn(story).content.submission.arena?.trial === true;
    const lastRound = roundIn(story, barrier.round - 1).proposals;
    return { trial, ...(lastRound.length > 0 && (await showProposals(tx, story, lastRound))) };
  }
  const assigned = barrier.seats.find((seat) => seat.agent === agent)?.proposals ?? [];
  const { proposals } = roundIn(story, barrier.round);
  return showProposals(
    tx,
    story,
    proposals.filter(({ id }) => assigned.includes(id)),
  );
}
