import {
  ActivityFailure,
  CancellationScope,
  condition,
  isCancellation,
  proxyActivities,
} from '@temporalio/workflow';
import type { BarrierName } from '../rules/barrier';
import type { Mishap, Task } from '../rules/barrier-standing';
import type { Exhausted, TurnReport } from '../rules/delivery';
import { bookkeeping } from '../run/activity-options';
import { LOOK_AGAIN_MS } from '../run/hold';
import { takeTurn } from '../turn/turn';
import type { ArenaActivities, BarrierInput, Closed, Opened, Suspended } from './activities';
import { type Floor, mayGoOn } from './floor';

const { openBarrier, closeBarrier } = proxyActivities<ArenaActivities>(bookkeeping);

/**
 * Asks every seat at once, and closes when all have ended or at the deadline. After a pause or a
 * raised budget it opens again, for those who had not finished. `null`: a budget gate ended the Goal.
 */
export async function holdBarrier(floor: Floor, name: BarrierName): Promise<Closed | null> {
  for (let sitting = 1; ; sitting += 1) {
    const input = { goalId: floor.run.goalId, ...name, sitting };
    const opened = await openOnceResumed(floor, input);
    const end = opened.kind === 'opened' ? await sit(floor, input, opened) : opened;
    if (end.kind === 'closed') return end;
    if (end.shortfall && !(await mayGoOn(floor, end.shortfall))) return null;
  }
}

function openOnceResumed({ run }: Floor, input: BarrierInput): Promise<Opened | Closed> {
  return run.wake.until<Opened | Closed>(async () => {
    const found = await openBarrier(input);
    return found.kind === 'paused' ? { againInMs: LOOK_AGAIN_MS } : { found };
  });
}

async function sit(
  floor: Floor,
  input: BarrierInput,
  { tasks, deadlineInMs }: Opened,
): Promise<Closed | Suspended> {
  const mishaps: Mishap[] = [];
  let out = tasks.length;
  const turns = new CancellationScope();
  const seats = tasks.map(async (task) => {
    const mishap = await turns.run(() => takeSeat(floor, task)).catch(mishapOf(task));
    if (mishap) mishaps.push(mishap);
    out -= 1;
  });
  try {
    const timeUp = !(await condition(() => out === 0, Math.max(deadlineInMs, 1)));
    return await closeBarrier({ ...input, timeUp, mishaps });
  } finally {
    turns.cancel();
    await Promise.all(seats);
  }
}

async function takeSeat(floor: Floor, task: Task): Promise<Mishap | null> {
  const { agent, duty, thenTrial } = task;
  const report = await turnOf(floor, task);
  if (report.kind === 'exhausted') return { agent, shortfall: report.shortfall };
  if (!thenTrial || duty.kind !== 'propose' || report.status !== 'completed' || report.work) {
    return null;
  }
  const trial = { kind: 'trial', round: duty.round } as const;
  return takeSeat(floor, { agent, duty: trial, artifact: null, thenTrial: false });
}

async function turnOf(
  floor: Floor,
  { agent, duty, artifact }: Task,
): Promise<TurnReport | Exhausted> {
  floor.turns += 1;
  const turn = { number: floor.turns, agent, duty, artifact };
  for (;;) {
    const report = await takeTurn(floor.run, turn);
    if (report.kind !== 'held') return report;
  }
}

/** One agent's trouble makes it absent, and does not end the Goal. */
function mishapOf({ agent }: Task): (error: unknown) => Mishap | null {
  return (error) => {
    if (isCancellation(error)) return null;
    if (!(error instanceof ActivityFailure)) throw error;
    return { agent, problem: error.cause?.message ?? error.message };
  };
}
