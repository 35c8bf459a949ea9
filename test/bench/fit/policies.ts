import { orderOf } from '@countersign/workflows/rules/fit/order';
import { sumOf, type Tally, weightOf } from '@countersign/workflows/rules/fit/tally';
import type { Task } from './data';
import { drawBeta, type Random, shuffled } from './random';

/** All that a policy is told of a try: the verifier's verdict, which may be wrong, and the cost. */
export interface Seen {
  agent: string;
  domain: string;
  after: string[];
  passed: boolean;
  microUsd: number;
}

export interface Policy {
  /** Whom to try, in order, until the verifier passes one. */
  choose(domain: string): string[];
  learn?(seen: Seen): void;
}

export interface Setting {
  agents: string[];
  worthMicroUsd: number;
  random: Random;
  /** Only for the policy that has hindsight. */
  tasks: Task[];
}

/** The product's rule, on tallies like those that it reads from ReputationEvents. */
function fit({ agents, worthMicroUsd, random }: Setting): Policy {
  const tallies = new Map<string, Tally>();
  const nothing = { goals: 0, solved: 0, weight: 0, solvedWeight: 0, priced: 0, microUsd: 0 };
  return {
    choose: (domain) =>
      orderOf({
        agents: shuffled(agents, random),
        tallies: [...tallies.values()],
        domain,
        worthMicroUsd,
        budgetMicroUsd: Number.POSITIVE_INFINITY,
        verified: true,
        explores: true,
      }).agents,
    learn({ agent, domain, after, passed, microUsd }) {
      const key = JSON.stringify([agent, domain, after]);
      const tally = tallies.get(key) ?? { agent, domain, after, current: true, ...nothing };
      tally.goals += 1;
      tally.solved += Number(passed);
      tally.weight += weightOf.reproduced;
      tally.solvedWeight += Number(passed) * weightOf.reproduced;
      tally.priced += 1;
      tally.microUsd += microUsd;
      tallies.set(key, tally);
    },
  };
}

function bestSingle({ agents, tasks }: Setting): Policy {
  const best = highest(agents, (agent) =>
    sumOf(tasks, (task) => Number(task.outcomeOf(agent).solved)),
  );
  return { choose: () => best };
}

/** One try, by a draw from each agent's record over all domains. */
function thompson({ agents, random }: Setting): Policy {
  const counts = new Map<string, number>();
  const count = (agent: string, passed: boolean): number => counts.get(`${passed}/${agent}`) ?? 1;
  return {
    choose: () =>
      highest(agents, (agent) => drawBeta(count(agent, true), count(agent, false), random)),
    learn({ agent, passed }) {
      counts.set(`${passed}/${agent}`, count(agent, passed) + 1);
    },
  };
}

function atRandom({ agents, random }: Setting): Policy {
  return { choose: () => highest(agents, random) };
}

function highest(agents: string[], scoreOf: (agent: string) => number): string[] {
  const scores = agents.map(scoreOf);
  const at = scores.indexOf(Math.max(...scores));
  return agents.slice(at, at + 1);
}

export const policies: Record<string, (setting: Setting) => Policy> = {
  fit,
  'best-single': bestSingle,
  thompson,
  random: atRandom,
};
