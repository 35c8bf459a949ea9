import { ActivityFailure, isCancellation, proxyActivities } from '@temporalio/workflow';
import type { Exhausted, Held, TurnReport } from '../rules/delivery';
import { bookkeeping } from '../run/activity-options';
import type { Run } from '../run/to-receipt';
import type { TurnInput } from '../turn/activities';
import { takeTurn } from '../turn/turn';
import type { TeamActivities } from './activities';

const { giveUpTurn } = proxyActivities<TeamActivities>(bookkeeping);

/** A turn that the Goal can do without. If it cannot be taken, it fails and the Goal does not. */
export async function takeSpareTurn(
  run: Run,
  turn: Omit<TurnInput, 'goalId'>,
): Promise<TurnReport | Exhausted | Held> {
  try {
    return await takeTurn(run, turn);
  } catch (error) {
    if (isCancellation(error) || !(error instanceof ActivityFailure)) throw error;
    const problem = error.cause?.message ?? error.message;
    return giveUpTurn({ goalId: run.goalId, number: turn.number, problem });
  }
}
