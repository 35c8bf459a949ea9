import { sumOf } from '@countersign/workflows/rules/fit/tally';
import { usdOf } from '@countersign/workflows/rules/wording';
import type { Task } from './data';
import { type Policy, policies } from './policies';
import { type Random, randomFrom, shuffled } from './random';

export interface Row {
  policy: string;
  /** The share of failures that the verifier passes. */
  verifierMisses: number;
  /** The share of tasks that were really solved. */
  solved: number;
  /** All that was spent over all that was solved; `null` if nothing was. */
  usdPerSolved: number | null;
}

export interface Replay {
  tasks: Task[];
  rosters: string[][];
  worthMicroUsd: number;
  seed: string;
}

export function replayAll(replay: Replay): Row[] {
  return [0, 0.2].flatMap((misses) =>
    Object.keys(policies).map((policy) => rowOf(replay, policy, misses)),
  );
}

/** Over all the rosters together. Each starts cold, and every policy meets its tasks in the same order. */
export function rowOf(
  { tasks, rosters, worthMicroUsd, seed }: Replay,
  policy: string,
  verifierMisses: number,
): Row {
  const create = policies[policy];
  if (!create) throw new Error(`There is no policy "${policy}".`);
  const results = rosters.map((agents, index) => {
    const random = (use: string): Random => randomFrom(`${seed}/${index}/${use}`);
    const verifier = random('verifier');
    const chooser = create({ agents, worthMicroUsd, tasks, random: random('policy') });
    return play(chooser, shuffled(tasks, random('order')), () => verifier() < verifierMisses);
  });
  const solved = sumOf(results, (result) => result.solved);
  const usd = usdOf(sumOf(results, (result) => result.microUsd));
  return {
    policy,
    verifierMisses,
    solved: Number((solved / (tasks.length * rosters.length)).toFixed(4)),
    usdPerSolved: solved > 0 ? Number((usd / solved).toFixed(4)) : null,
  };
}

interface Result {
  solved: number;
  microUsd: number;
}

/** A failure that the verifier passes ends the task unsolved, and is learned as a success. */
function play(policy: Policy, tasks: Task[], isMissed: () => boolean): Result {
  const result = { solved: 0, microUsd: 0 };
  for (const { domain, outcomeOf } of tasks) {
    const order = policy.choose(domain);
    for (const [position, agent] of order.entries()) {
      const { solved, microUsd } = outcomeOf(agent);
      const passed = solved || isMissed();
      policy.learn?.({ agent, domain, after: order.slice(0, position), passed, microUsd });
      result.microUsd += microUsd;
      result.solved += Number(solved);
      if (passed) break;
    }
  }
  return result;
}
