import type { Transaction } from '@countersign/prisma/client';
import { BarrierKind } from '@countersign/workflows/protocol/arena';
import type { ArenaView, ProposalView } from '@countersign/workflows/protocol/arena-views';
import { Contract } from '@countersign/workflows/protocol/contract';
import {
  endOf,
  openingOf,
  type Round,
  roundIn,
  trialResultOf,
} from '@countersign/workflows/rules/barrier';
import { standingsAt, turnsAt } from '@countersign/workflows/rules/barrier-standing';
import { bidsIn, leftOutIn, selectedIn } from '@countersign/workflows/rules/selection';
import {
  artifactIn,
  decisionOn,
  eventsOf,
  evidenceAbout,
  frozenIn,
  gatesIn,
  type Story,
} from '@countersign/workflows/rules/story';
import { usdOf } from '@countersign/workflows/rules/wording';
import { getObjects } from '../ledger/blobs';

type Published = Round['proposals'][number];

/** One round, or the latest, with every author named. `null` before any barrier has opened. */
export async function showArena(
  db: Transaction,
  story: Story,
  asked: { round?: number } = {},
): Promise<ArenaView | null> {
  const round = asked.round ?? eventsOf(story, 'barrier.opened').at(-1)?.content.round;
  if (round === undefined) return null;
  const { proposals, challenges, absent } = roundIn(story, round);
  const bids = await getObjects(db, bidsIn(story, round), (bid) => bid.contract, Contract);
  const selected = selectedIn(story)?.bid;
  const views: ProposalView[] = [];
  for (const proposal of proposals) {
    views.push({
      ...proposal,
      trial: trialOf(story, proposal),
      spent: await spentOn(db, story, proposal),
      standing: standingOf(story, proposal),
    });
  }
  return {
    round,
    barriers: barriersOf(story, round),
    proposals: views,
    challenges,
    bids: bids.map(([bid, contract]) => ({ ...bid, contract })),
    absent,
    leftOut: leftOutIn(story, round),
    selected: selected?.round === round ? selected.id : null,
    authorsHidden: false,
  };
}

function barriersOf(story: Story, round: number): ArenaView['barriers'] {
  return BarrierKind.options.flatMap((kind) => {
    const barrier = openingOf(story, { round, kind })?.content;
    if (!barrier) return [];
    const standings = standingsAt(story, barrier);
    return {
      kind,
      asked: standings.map(({ agent }) => agent),
      answered: standings.filter(({ answered }) => answered).map(({ agent }) => agent),
      deadlineAt: barrier.deadlineAt,
      closedBy: endOf(story, barrier)?.by ?? null,
    };
  });
}

function trialOf(story: Story, proposal: Published): ProposalView['trial'] {
  const result = trialResultOf(story, proposal);
  const change = artifactIn(story, proposal.trial);
  return result && change && { ...result, change, evidence: evidenceAbout(story, change.digest) };
}

async function spentOn(
  db: Transaction,
  story: Story,
  { round, agent }: Published,
): Promise<ProposalView['spent']> {
  const turns = turnsAt(story, { round, kind: 'propose' }, agent).map(({ content }) => content);
  const { _sum } = await db.reservation.aggregate({
    where: {
      goalId: frozenIn(story).content.id,
      turn: { in: turns.map(({ number }) => number) },
      status: { in: ['settled', 'estimated'] },
    },
    _sum: { costMicroUsd: true, tokens: true },
  });
  return {
    usd: usdOf(Number(_sum.costMicroUsd ?? 0)),
    tokens: Number(_sum.tokens ?? 0),
    timeMs: turns.reduce(
      (sum, { startedAt, endedAt }) => sum + Date.parse(endedAt) - Date.parse(startedAt),
      0,
    ),
    unmetered: turns.some(({ metered }) => !metered),
  };
}

/** A Proposal has lost once its round's gate has closed, or the Goal has, without selecting it. */
function standingOf(story: Story, { round, digest }: Published): ProposalView['standing'] {
  if (selectedIn(story)?.proposal.digest === digest) return 'selected';
  const decided = gatesIn(story).some(
    ({ id, request }) =>
      request.kind === 'select' && request.round === round && decisionOn(story, id),
  );
  return decided || eventsOf(story, 'goal.closed').length > 0 ? 'lost' : 'open';
}
