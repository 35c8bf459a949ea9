import { CountersignError } from '../../protocol/errors';
import type { Lineup, Placing } from '../../protocol/fit';
import { takesPart } from '../duty';
import { listed } from '../wording';
import {
  ableOnes,
  type Candidate,
  type Field,
  leftOutOf,
  namesOf,
  placingOf,
  type Situation,
  sift,
  unhindered,
  whyUncertified,
} from './field';
import { orderOf, TRYOUTS } from './order';
import { percent } from './wording';
import { questionFor } from './writers';

// Reviewers and proposers do not take over from each other, so each is judged on its own.

const arenaSeats = { least: 2, most: 3 };

/** `null` if no agent can review. */
export function reviewerFor(situation: Situation, taken: Map<string, string>): Lineup | null {
  const able = ableOnes(situation, 'reviewer', ['review'], taken);
  const certified = sift(able, whyUncertified);
  if (certified.running.length === 0) return uncertifiedReviewer(able, situation);
  const field = unhindered(certified, situation, 1);
  const chosen = ranked(field, situation, 1);
  const summary =
    'The reviewer is the one whose verdicts people have most often shared, for its cost.';
  return lineupOf(field, chosen, situation, summary);
}

function uncertifiedReviewer(able: Field, situation: Situation): Lineup | null {
  const field = unhindered(able, situation, 1);
  const failed = ({ certificate }: Candidate): number => Number(certificate.status === 'failed');
  const [first] = field.running.toSorted(
    (a, b) => failed(a) - failed(b) || (a.agent.name < b.agent.name ? -1 : 1),
  );
  if (!first) return null;
  const rest = sift(field, (candidate) => (candidate === first ? null : whyUncertified(candidate)));
  return {
    role: 'reviewer',
    summary: 'No agent that can review is certified, so the first by name was taken.',
    chosen: [placingOf(first, 'reviewer', situation, whyUncertified(first) ?? '')],
    leftOut: leftOutOf(rest, situation),
  };
}

/** Three, or two if the budget would not pay for a third. */
export function proposersFor(situation: Situation, taken: Map<string, string>): Lineup {
  const { submission, budgetMicroUsd, tallies } = situation;
  const able = ableOnes(
    situation,
    'proposer',
    submission.arena?.trial ? ['propose', 'execute'] : ['propose'],
    taken,
  );
  const field = unhindered(sift(able, whyUncertified), situation, arenaSeats.least);
  if (field.running.length < arenaSeats.least) {
    const found = field.running.length > 0 ? `only "${namesOf(field.running)[0]}" is` : 'none is';
    throw new CountersignError(
      'refused',
      `An arena that names no agents needs two certified ones that can propose, and ${found}. List them under \`arena.agents\`, or run: countersign agent certify NAME${able.running.length > 0 ? `\nThese can propose: ${listed(namesOf(able.running), 8)}.` : ''}`,
      { field: 'arena.agents' },
    );
  }
  // How an agent writes hints at how it proposes, as an earlier version would.
  const hints = tallies.writer.map((tally) => ({ ...tally, current: false }));
  const all = ranked(field, situation, field.running.length, hints);
  const seated = all.slice(0, arenaSeats.most);
  const cost = seated.reduce((sum, { microUsd }) => sum + (microUsd ?? 0), 0);
  const isTooDear = cost > budgetMicroUsd && seated.length > arenaSeats.least;
  const chosen = withAWriter(isTooDear ? seated.slice(0, arenaSeats.least) : seated, all, field);
  const summary = `The proposers are those whose Proposals have done best for their cost.${isTooDear ? ' The budget would not pay for a third.' : ''}`;
  return lineupOf(field, chosen, situation, summary);
}

/** The record of an arena's own agents, for whoever selects among their Proposals. */
export function namedProposers(situation: Situation, names: string[]): Lineup {
  const chosen = names.flatMap((name) =>
    situation.candidates
      .filter(({ agent }) => agent.name === name)
      .map((candidate) => placingOf(candidate, 'proposer', situation, 'The Goal names it.')),
  );
  return { role: 'proposer', summary: 'The Goal names its own proposers.', chosen, leftOut: [] };
}

/** Somebody has to carry out the Proposal that wins. */
function withAWriter(chosen: Placing[], all: Placing[], { running }: Field): Placing[] {
  const writers = namesOf(running.filter(({ agent }) => takesPart(agent, 'execute')));
  const best = all.find(({ agent }) => writers.includes(agent));
  return !best || chosen.includes(best) ? chosen : [...chosen.slice(0, -1), best];
}

/** The best first. Only the first seat is given to a newcomer for being new. */
function ranked(
  field: Field,
  situation: Situation,
  seats: number,
  hints: Situation['tallies']['writer'] = [],
): Placing[] {
  const asked = questionFor(field, situation);
  const question = { ...asked, tallies: [...asked.tallies, ...hints] };
  const placings: Placing[] = [];
  for (let left = field.running; placings.length < seats && left.length > 0; ) {
    const explores = question.explores && placings.length === 0;
    const { agents, tryout, estimator } = orderOf({ ...question, agents: namesOf(left), explores });
    const best = left.find(({ agent }) => agent.name === agents[0]);
    if (!best) break;
    const chance = estimator(best.agent.name, question.domain, 0).chance(1, 0);
    const placing = placingOf(best, field.role, situation, '', chance);
    const usual =
      placing.chance === null
        ? 'It has no results in this role yet.'
        : `It should do well in about ${percent(chance)} of such Goals.`;
    placings.push({
      ...placing,
      reason: tryout
        ? `It is new in this role, so it gets a seat until it has ${TRYOUTS} results.`
        : usual,
    });
    left = left.filter((candidate) => candidate !== best);
  }
  return placings;
}

function lineupOf(field: Field, chosen: Placing[], situation: Situation, summary: string): Lineup {
  const rest = sift(field, ({ agent }) =>
    chosen.some((placing) => placing.agent === agent.name)
      ? null
      : 'The seats went to others that promise as much or more, or that are newer.',
  );
  const untried = chosen.every(({ overall }) => overall.goals === 0);
  return {
    role: field.role,
    summary: untried
      ? 'There is too little data to prefer one by its results in this role.'
      : summary,
    chosen,
    leftOut: leftOutOf(rest, situation),
  };
}
