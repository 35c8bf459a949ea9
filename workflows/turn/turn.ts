import { proxyActivities, workflowInfo } from '@temporalio/workflow';
import { takeSteps } from '../effect/effect';
import type { Digest } from '../protocol/primitives';
import type { Exhausted, Held, TurnReport, VerifyReport } from '../rules/delivery';
import { sandboxed } from '../run/activity-options';
import { LOOK_AGAIN_MS } from '../run/hold';
import { quickBookkeeping } from '../run/quick-bookkeeping';
import type { Run } from '../run/to-receipt';
import type { TurnActivities, TurnInput } from './activities';

const { queueTurn } = quickBookkeeping<TurnActivities>();

/** Waits in line, then takes the turn. Several may run at once. After `held`, ask again. */
export async function takeTurn(
  { goalId, queue, wake }: Run,
  turn: Omit<TurnInput, 'goalId'>,
  take: TurnActivities['takeTurn'] = proxyActivities<TurnActivities>(sandboxed(queue)).takeTurn,
): Promise<TurnReport | Exhausted | Held> {
  const input = { goalId, ...turn };
  const settled = await wake.until<TurnReport | Exhausted | Held | null>(async () => {
    let found = await queueTurn(input);
    while (found?.kind === 'unsent') {
      await takeSteps({ goalId, queue }, found.gateId, 0);
      found = await queueTurn(input);
    }
    if (found?.kind !== 'held') return { found };
    // A wait with no end in sight goes back to the main loop, which keeps the history short.
    if (found.againInMs === undefined && workflowInfo().continueAsNewSuggested) return { found };
    return { againInMs: Math.min(found.againInMs ?? LOOK_AGAIN_MS, LOOK_AGAIN_MS) };
  });
  return settled ?? take(input);
}

/** `null` verifies the base. */
export function verify(
  { goalId, queue }: Run,
  artifact: Digest | null,
): Promise<VerifyReport | Exhausted> {
  return proxyActivities<TurnActivities>(sandboxed(queue)).verify({ goalId, artifact });
}
