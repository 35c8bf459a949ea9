import { type Estimate, type Estimator, estimatorFrom } from './estimate';
import { MOST_IN_ORDER, sumOf, type Tally, withEarlierVersionsFaded } from './tally';

export interface Question {
  /** Those that may be chosen. Of two that are alike, the earlier wins. */
  agents: string[];
  tallies: Tally[];
  domain: string;
  /** What a solved Goal is worth: the one setting. */
  worthMicroUsd: number;
  budgetMicroUsd: number;
  /** Whether checks will show a failure. Without them, no fallback makes up for a weak first choice. */
  verified: boolean;
  /** Whether this Goal may be used to learn about an agent. */
  explores: boolean;
}

export interface Order {
  /** The first choice, then the fallbacks. */
  agents: string[];
  /** The first choice is first because it is new. */
  tryout: boolean;
  /** The fallback is there only to learn how it does as one. */
  trialFallback: boolean;
  estimator: Estimator;
}

/** Each version of an agent goes first this often, whatever is known of the others. */
export const TRYOUTS = 3;
/** Checks are never perfect. This share of failures is taken to pass them, and so to get no fallback. */
const unnoticedShare = 0.15;
/** The search tries this many agents at each place by each of two measures, and so stays bounded. */
const searchWidth = 4;

interface Candidate {
  agent: string;
  estimate: Estimate;
  /** It has never failed as first choice in this domain, and gets the benefit of that. */
  flawless: boolean;
}

interface Search extends Question {
  /** Those worth trying at each place in the order. */
  places: Candidate[][];
  optimism: number;
}

interface Plan {
  agents: string[];
  /** The worth of a solved Goal times its chance, less the expected cost. */
  gain: number;
}

/** The order with the greatest expected gain, where each agent gets the benefit of the doubt. */
export function orderOf(question: Question): Order {
  const { agents, tallies, domain, verified, explores, budgetMicroUsd } = question;
  const estimator = estimatorFrom(withEarlierVersionsFaded(tallies));
  const optimism = explores ? optimismAfter(sumOf(tallies, ({ goals }) => goals)) : 0;
  const at = (position: number): Candidate[] =>
    agents.map((agent) => ({
      agent,
      estimate: estimator(agent, domain, position),
      flawless: position === 0 && explores && isFlawless(question, agent),
    }));
  const places = Array.from({ length: MOST_IN_ORDER }, (_, position) =>
    promising(at(position), 0.5 ** position, { ...question, optimism }),
  );
  const search = { ...question, places, optimism };

  const affordable = withinBudget(at(0), question);
  const newcomer = explores && agents.length > 1 ? newcomerAmong(affordable, tallies) : undefined;
  const firsts = newcomer ? [newcomer] : promising(affordable, 1, search);
  const [best] = (verified ? firsts : firsts.slice(0, 1))
    .map((first) => planFrom(first, { tried: [], reach: 1, leftMicroUsd: budgetMicroUsd }, search))
    .sort((a, b) => b.gain - a.gain);
  const planned = best?.agents ?? [];
  const extra = explores ? untriedFallback(planned, at(0), question) : undefined;
  return {
    agents: extra ? [...planned, extra] : planned,
    tryout: newcomer !== undefined,
    trialFallback: extra !== undefined,
    estimator,
  };
}

/**
 * A fallback that is never planned is never learned about. So a first choice is not left alone
 * until the strongest of the others, if that would be worth its cost alone, has been tried as one.
 */
function untriedFallback(
  planned: string[],
  candidates: Candidate[],
  { tallies, worthMicroUsd, budgetMicroUsd }: Question,
): string | undefined {
  const [strongest] = candidates
    .filter(({ agent }) => !planned.includes(agent))
    .sort((a, b) => b.estimate.chance(1, 0) - a.estimate.chance(1, 0));
  if (!strongest || planned.length !== 1) return undefined;
  const { agent, estimate } = strongest;
  const times = sumOf(tallies, (tally) =>
    tally.agent === agent && tally.current && tally.after.length > 0 ? tally.goals : 0,
  );
  const worstMicroUsd = sumOf(candidates, (each) =>
    each === strongest || planned.includes(each.agent) ? each.estimate.microUsd(1) : 0,
  );
  const isWorthIt = estimate.chance(1, 0) * worthMicroUsd > estimate.microUsd(1);
  return times < TRYOUTS && isWorthIt && worstMicroUsd <= budgetMicroUsd ? agent : undefined;
}

/** It grows without end, though slowly, so that an agent with an unlucky start is tried again. */
function optimismAfter(goals: number): number {
  return 0.3 * Math.sqrt(Math.log(1 + goals));
}

export function timesFirst(tallies: Tally[], agent: string): number {
  return sumOf(tallies, (tally) =>
    tally.agent === agent && tally.current && tally.after.length === 0 ? tally.goals : 0,
  );
}

/**
 * Estimates approach a flawless record only slowly. Without this, of two agents that never fail,
 * the one that had more Goals would keep getting them, though the other cost less.
 */
function isFlawless({ tallies, domain }: Question, agent: string): boolean {
  const own = tallies.filter(
    (tally) =>
      tally.agent === agent && tally.domain === domain && tally.current && tally.after.length === 0,
  );
  const goals = sumOf(own, (tally) => tally.goals);
  return goals >= TRYOUTS && sumOf(own, (tally) => tally.solved) === goals;
}

function hopeOf({ estimate, flawless }: Candidate, reach: number, optimism: number): number {
  return flawless ? 1 : estimate.chance(reach, optimism);
}

/** One whose cost is unknown may be cheap. If all cost more than the budget, the cheapest may still manage. */
function withinBudget(candidates: Candidate[], { tallies, budgetMicroUsd }: Question): Candidate[] {
  const costs = candidates.map(({ estimate }) => estimate.microUsd(1));
  const most = Math.max(budgetMicroUsd, Math.min(...costs));
  const isPriced = (agent: string): boolean =>
    tallies.some((tally) => tally.agent === agent && tally.current && tally.priced > 0);
  return candidates.filter(
    ({ agent, estimate }) => estimate.microUsd(1) <= most || !isPriced(agent),
  );
}

function newcomerAmong(candidates: Candidate[], tallies: Tally[]): Candidate | undefined {
  const [least] = candidates
    .map((candidate) => ({ candidate, times: timesFirst(tallies, candidate.agent) }))
    .sort((a, b) => a.times - b.times);
  return least && least.times < TRYOUTS ? least.candidate : undefined;
}

/** The best alone first, and then those that are cheapest for their chance. */
function promising(
  candidates: Candidate[],
  reach: number,
  { worthMicroUsd, optimism }: Pick<Search, 'worthMicroUsd' | 'optimism'>,
): Candidate[] {
  const best = (score: (chance: number, microUsd: number) => number): Candidate[] =>
    candidates
      .map((candidate) => ({
        candidate,
        score: score(hopeOf(candidate, reach, optimism), candidate.estimate.microUsd(reach)),
      }))
      .sort((a, b) => b.score - a.score)
      .slice(0, searchWidth)
      .map(({ candidate }) => candidate);
  const byGain = best((chance, microUsd) => chance * worthMicroUsd - microUsd);
  return [...new Set([...byGain, ...best((chance, microUsd) => -microUsd / chance)])];
}

/** This agent, then the best fallbacks that are worth their cost and that the budget can pay for. */
function planFrom(
  candidate: Candidate,
  { tried, reach, leftMicroUsd }: { tried: string[]; reach: number; leftMicroUsd: number },
  search: Search,
): Plan {
  const { agent, estimate } = candidate;
  const { worthMicroUsd, optimism, places } = search;
  const [chance, microUsd] = [estimate.chance(reach, 0), estimate.microUsd(reach)];
  const isWorthIt = chance * worthMicroUsd > microUsd && microUsd <= leftMicroUsd;
  if (tried.length > 0 && !isWorthIt) return { agents: [], gain: 0 };

  const after = {
    tried: [...tried, agent],
    reach: reach * (1 - chance),
    leftMicroUsd: leftMicroUsd - microUsd,
  };
  let best: Plan = { agents: after.tried, gain: 0 };
  for (const next of places[after.tried.length] ?? []) {
    if (after.tried.includes(next.agent)) continue;
    const plan = planFrom(next, after, search);
    if (plan.gain > best.gain) best = plan;
  }
  const hope = hopeOf(candidate, reach, optimism);
  const passedOn = (1 - hope) * (1 - unnoticedShare);
  return { agents: best.agents, gain: hope * worthMicroUsd - microUsd + passedOn * best.gain };
}
