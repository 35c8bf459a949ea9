import { CountersignError } from '../../protocol/errors';
import type { Lineup, Placing } from '../../protocol/fit';
import { formatUsd, listed } from '../wording';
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
import { type Order, orderOf, type Question, TRYOUTS, timesFirst } from './order';
import { ENOUGH_GOALS } from './sample';
import { MOST_IN_ORDER, sumOf } from './tally';
import { percent } from './wording';

/** The first choice and the fallbacks of a Goal that names no agent. */
export function writersFor(situation: Situation, taken: Map<string, string>): Lineup {
  const able = ableOnes(situation, 'writer', ['execute'], taken);
  const [only] = able.running;
  if (only && able.running.length === 1) return theOnlyOne(only, able, situation);
  const field = unhindered(sift(able, whyUncertified), situation, 1);
  if (field.running.length === 0) throw noWriter(namesOf(able.running));

  const question = questionFor(field, situation);
  const whole = orderOf(question);
  const ownFallbacks = situation.submission.fallback.length > 0;
  const order = ownFallbacks ? { ...whole, agents: whole.agents.slice(0, 1) } : whole;
  const { steps, end } = stepsOf(order, question.domain);
  const chosen = steps.flatMap((step) =>
    field.running
      .filter(({ agent }) => agent.name === step.agent)
      .map((candidate) =>
        placingOf(candidate, 'writer', situation, whyChosen(step, order, question), step.chance),
      ),
  );
  const rest = sift(field, ({ agent: { name } }) => {
    if (order.agents.includes(name)) return null;
    return ownFallbacks
      ? 'Another is the better first choice, and the Goal names its own fallbacks.'
      : whyNotNext(name, end, order, question);
  });
  return {
    role: 'writer',
    summary: summaryOf(chosen, end, question),
    chosen,
    leftOut: leftOutOf(rest, situation),
  };
}

export function questionFor({ role, running }: Field, situation: Situation): Question {
  const { submission, worthMicroUsd, budgetMicroUsd, tallies } = situation;
  return {
    agents: namesOf(running),
    tallies: tallies[role],
    domain: submission.domain,
    worthMicroUsd,
    budgetMicroUsd,
    verified: role === 'writer' && submission.done.checks.length > 0,
    explores: submission.risk !== 'high',
  };
}

function theOnlyOne(only: Candidate, field: Field, situation: Situation): Lineup {
  const reason = whyUncertified(only) ?? 'It is certified.';
  return {
    role: 'writer',
    summary: 'Only one agent can do the work, so there was nothing to choose.',
    chosen: [placingOf(only, 'writer', situation, reason)],
    leftOut: leftOutOf(field, situation),
  };
}

function noWriter(names: string[]): CountersignError {
  return new CountersignError(
    'refused',
    names.length === 0
      ? 'There is no agent to do this Goal. Run `countersign init` in your repository, or apply a file with a `kind: agent` document.'
      : `There are several agents: ${listed(names, 8)}. Name one with \`agent:\` in the Goal, or with --agent. Fit chooses only among certified agents, and none of these is: countersign agent certify NAME`,
    { field: 'agent' },
  );
}

/** Where an order stands after some agents: the share of Goals still unsolved, and what was spent. */
interface Progress {
  position: number;
  reach: number;
  expectedMicroUsd: number;
  worstMicroUsd: number;
}

interface Step extends Progress {
  agent: string;
  chance: number;
  microUsd: number;
}

/** With the plain estimates, and no benefit of the doubt. */
function stepsOf({ agents, estimator }: Order, domain: string): { steps: Step[]; end: Progress } {
  let end: Progress = { position: 0, reach: 1, expectedMicroUsd: 0, worstMicroUsd: 0 };
  const steps = agents.map((agent, position) => {
    const estimate = estimator(agent, domain, position);
    const step = {
      ...end,
      agent,
      chance: estimate.chance(end.reach, 0),
      microUsd: estimate.microUsd(end.reach),
    };
    end = {
      position: position + 1,
      reach: step.reach * (1 - step.chance),
      expectedMicroUsd: step.expectedMicroUsd + step.reach * step.microUsd,
      worstMicroUsd: step.worstMicroUsd + step.microUsd,
    };
    return step;
  });
  return { steps, end };
}

function whyChosen(
  { agent, position, chance, microUsd }: Step,
  order: Order,
  question: Question,
): string {
  const { tallies, verified } = question;
  if (position === 0 && order.tryout) {
    return `It is new, so it goes first: this is try ${timesFirst(tallies, agent) + 1} of ${TRYOUTS}.`;
  }
  if (position > 0 && order.trialFallback) {
    return `It is the strongest of the others, so it is the fallback until it has ${TRYOUTS} results as one.`;
  }
  const own = tallies.filter((tally) => tally.agent === agent && tally.current);
  if (own.length === 0)
    return 'This version has no results yet, so it is taken to be much like the others.';
  const cost = own.some(({ priced }) => priced > 0)
    ? `for about ${usd(microUsd)}`
    : 'at an unknown cost';
  if (position > 0) {
    return `Of the Goals that get this far it should solve about ${percent(chance)}, ${cost} each.`;
  }
  const others = question.agents.filter((name) => name !== agent);
  const stronger = others.find(
    (name) => order.estimator(name, question.domain, 0).chance(1, 0) > chance,
  );
  const lead = `It should solve about ${percent(chance)}, ${cost} a Goal.`;
  if (!stronger) return others.length > 0 ? `${lead} No other is likelier to.` : lead;
  const rival = order.estimator(stronger, question.domain, 0);
  const ground =
    rival.microUsd(1) <= microUsd
      ? 'but less is known of this one, which gets the benefit of the doubt'
      : verified
        ? 'but starting here should cost less, and the checks will show a failure'
        : 'which is not worth the difference in cost';
  return `${lead} ${stronger} should solve ${percent(rival.chance(1, 0))} for ${usd(rival.microUsd(1))}, ${ground}.`;
}

function whyNotNext(
  agent: string,
  end: Progress,
  { estimator }: Order,
  question: Question,
): string {
  if (end.position >= MOST_IN_ORDER)
    return `The order has room for ${MOST_IN_ORDER}, and others promise more.`;
  const estimate = estimator(agent, question.domain, end.position);
  const [chance, microUsd] = [estimate.chance(end.reach, 0), estimate.microUsd(end.reach)];
  if (end.worstMicroUsd + microUsd > question.budgetMicroUsd) {
    return `After the others it would cost about ${usd(microUsd)}, more than would be left of the budget of ${usd(question.budgetMicroUsd)}.`;
  }
  return `After the others it should solve about ${percent(chance)}, which is worth ${usd(chance * question.worthMicroUsd)} and would cost about ${usd(microUsd)}.`;
}

function summaryOf(
  chosen: Placing[],
  end: Progress,
  { worthMicroUsd, verified, explores }: Question,
): string {
  const goals = sumOf(chosen, ({ overall }) => overall.goals);
  const isPriced = chosen.every(({ microUsd }) => microUsd !== null);
  return [
    goals < ENOUGH_GOALS * chosen.length
      ? 'There is too little data to trust this order yet.'
      : `This order should solve about ${percent(1 - end.reach)} of such Goals${isPriced ? `, for about ${usd(end.expectedMicroUsd)} each` : ''}.`,
    `A solved Goal is worth ${formatUsd(worthMicroUsd)}.`,
    !verified && 'No check would show a failure, so the first choice is the best on its own.',
    !explores && 'The risk is high, so no agent gets the benefit of the doubt.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** An estimate has no more than cents, unless they would hide it. */
export function usd(microUsd: number): string {
  const unit = microUsd >= 100_000 ? 10_000 : 100;
  return formatUsd(Math.round(microUsd / unit) * unit);
}
