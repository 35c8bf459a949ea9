import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { watchChanges } from '../api/changes';
import { connect, unwrap } from '../api/client';

export interface Waiting {
  until(goal: GoalView): boolean;
  /** Either of these ends the wait early. The caller tells by what the Goal then looks like. */
  timeoutMs?: number | undefined;
  signal?: AbortSignal;
  onGoal?(goal: GoalView): void;
  /** The service has stopped answering, or answers again. */
  onOutage?(down: boolean): void;
}

const longestOutageMs = 5 * 60_000;
const turnEndMs = 10_000;
const longestTimerMs = 2 ** 31 - 1;

export function isClosed(goal: GoalView): boolean {
  return goal.status === 'closed';
}

/** It has ended, or a person is needed. An agent may still be at work beside an open gate. */
export function isAtRest(goal: GoalView): boolean {
  return isClosed(goal) || goal.gates.length > 0;
}

/**
 * For a script. An agent's commit opens its gate a moment before the turn ends, so this gives the
 * turn a little time to end, and only then takes an open gate beside a running agent as rest.
 */
export function atRestForScript(): (goal: GoalView) => boolean {
  let gateSeenAtMs: number | null = null;
  return (goal) => {
    gateSeenAtMs = goal.gates.length > 0 ? (gateSeenAtMs ?? Date.now()) : null;
    if (gateSeenAtMs === null) return isClosed(goal);
    return goal.status !== 'running' || Date.now() - gateSeenAtMs >= turnEndMs;
  };
}

/** The Goal as last seen. It rides out a restart of the service, even at another address. */
export async function waitForGoal(known: GoalView, waiting: Waiting): Promise<GoalView> {
  let goal = known;
  waiting.onGoal?.(goal);
  if (waiting.until(goal) || waiting.signal?.aborted) return goal;

  const stop = new AbortController();
  const changes = watchChanges(goal.id);
  const giveUp = (): void => {
    stop.abort();
    changes.close();
  };
  const timer =
    waiting.timeoutMs === undefined
      ? undefined
      : setTimeout(giveUp, Math.min(waiting.timeoutMs, longestTimerMs));
  waiting.signal?.addEventListener('abort', giveUp);
  const look = lookThroughOutages(goal.id, waiting, stop.signal);
  try {
    while (!waiting.until(goal)) {
      await changes.next(stop.signal);
      if (stop.signal.aborted) break;
      goal = (await look()) ?? goal;
      waiting.onGoal?.(goal);
    }
    return goal;
  } finally {
    clearTimeout(timer);
    waiting.signal?.removeEventListener('abort', giveUp);
    changes.close();
  }
}

function lookThroughOutages(
  id: string,
  { onOutage }: Waiting,
  signal: AbortSignal,
): () => Promise<GoalView | null> {
  let downSinceMs: number | null = null;
  return async () => {
    try {
      const goal = await (await connect()).goal.show.query({ id }, { signal });
      if (downSinceMs !== null) onOutage?.(false);
      downSinceMs = null;
      return goal;
    } catch (thrown) {
      if (signal.aborted) return null;
      const error = unwrap(thrown);
      if (!(error instanceof CountersignError) || error.code !== 'unavailable') throw error;
      if (downSinceMs === null) onOutage?.(true);
      downSinceMs ??= Date.now();
      if (Date.now() - downSinceMs < longestOutageMs) return null;
      throw new CountersignError(
        'unavailable',
        `${error.message}\nThe Goal is kept. Once the service is back: countersign goal follow ${id}`,
      );
    }
  };
}
