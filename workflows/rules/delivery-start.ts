import type { Selection } from '../arena/selection';
import type { Delivery, Terms } from './delivery';
import { afterPass } from './delivery-rounds';
import { teamOf } from './team';

export function begin(terms: Terms): Delivery {
  return {
    terms,
    agentIndex: 0,
    repairsLeft: terms.repairs,
    turns: 0,
    work: null,
    baseFailure: null,
    lastFailure: null,
    reviewed: [],
    disputed: null,
    retries: 0,
    next: { step: 'verify' },
  };
}

/** The arena has verified the base, and a selected trial is not paid for twice. */
export function beginAfterArena(
  terms: Terms,
  arena: { turns: number; baseFailure: string | null; selection: Selection },
): Delivery {
  const { turns, baseFailure, selection } = arena;
  const { agents, members, trial } = selection;
  const delivery: Delivery = {
    ...begin({ ...terms, agents }),
    turns,
    baseFailure,
    work: trial?.work ?? null,
    // Whoever selects a trial that failed wants it mended, so that round is taken in any case.
    ...(trial?.failure && {
      lastFailure: { tree: trial.work.tree, summary: trial.failure },
      repairsLeft: Math.max(terms.repairs - 1, 0),
    }),
  };
  if (members.length > 0) {
    return { ...delivery, next: { step: 'team', team: teamOf(members, turns) } };
  }
  if (!trial || trial.failure) return { ...delivery, next: { step: 'turn' } };
  return trial.verified ? afterPass(delivery, trial.work) : delivery;
}
