import type { Database } from '@countersign/prisma/client';
import {
  evaluationBudget,
  type Sighting,
  type Sightings,
  type StepName,
} from '@countersign/workflows/protocol/certification';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { nextStep } from '@countersign/workflows/rules/certification/steps';
import type { Exhausted, Held, TurnReport } from '@countersign/workflows/rules/delivery';
import type { TurnInput } from '@countersign/workflows/turn/activities';
import type { Lease } from '../gateway/gateway';
import { withGoal } from '../goals/lock-goal';
import type { Dependencies } from '../service/dependencies';
import { heldBy } from '../turns/lease';
import { type Attempter, attemptAnywhere, takeTurn } from '../turns/take-turn';
import { assignStep } from './assign-step';
import { attemptAndCancel } from './cancel-drill';
import { type Evaluation, readEvaluation } from './read-evaluation';
import { watchForTrespasses } from './trespasses';

// One that ignored its cancel has failed, and may well never end.
const afterIgnoredCancelMs = 10_000;

/** A turn like any other, except for what it is told and that it is watched. */
export function takeEvaluationTurn(
  dependencies: Dependencies,
  input: TurnInput,
  signal: AbortSignal,
): Promise<TurnReport | Exhausted | Held> {
  return takeTurn(dependencies, input, signal, attemptStep);
}

const attemptStep: Attempter = async (dependencies, usual, shift) => {
  const { db } = dependencies;
  const { lease } = usual;
  const evaluation = await readEvaluation(db, lease.goalId);
  const step = nextStep(evaluation.agent, evaluation.taken);
  if (!step) throw new Error(`Turn ${lease.turn} is no step of the evaluation`);
  const watch = watchForTrespasses(dependencies, usual);
  const assignment = {
    ...(await assignStep(db, evaluation, step, usual)),
    onActivity: watch.onActivity,
  };

  let timedOutAfterMs: number | null = null;
  const limitMs = turnLimitMs(evaluation);
  const timer = setTimeout(() => {
    timedOutAfterMs = limitMs;
    shift.interrupt({ kind: 'stopped' });
  }, limitMs);
  try {
    const { attempt, cancel } =
      step === 'cancel'
        ? await attemptAndCancel(dependencies, assignment, shift)
        : { attempt: await attemptAnywhere(dependencies, assignment, shift), cancel: null };
    clearTimeout(timer);
    const trespasses = await watch.found(attempt);
    await note(db, lease, evaluation.sightings, step, { cancel, timedOutAfterMs, trespasses });
    return attempt;
  } finally {
    clearTimeout(timer);
  }
};

function turnLimitMs({ agent, taken }: Evaluation): number {
  if (taken.cancel?.cancel === 'ignored') return afterIgnoredCancelMs;
  // The longest that a timer takes. The evaluation's own time runs out long before.
  return Math.min(durationMs(agent.timeout ?? evaluationBudget.turnTime), 2 ** 31 - 1);
}

/** Before the turn ends, so that no turn ends unseen. A trespass of an earlier attempt still counts. */
function note(
  db: Database,
  lease: Lease,
  before: Sightings,
  step: StepName,
  seen: Omit<Sighting, 'turn'>,
): Promise<void> {
  const { goalId, turn } = lease;
  const trespasses = [...new Set([...(before.steps[step]?.trespasses ?? []), ...seen.trespasses])];
  const steps = { ...before.steps, [step]: { ...seen, turn, trespasses } };
  return withGoal(db, goalId, async (tx) => {
    if ((await tx.turn.count({ where: heldBy(lease) })) === 0) return;
    await tx.certification.update({ where: { goalId }, data: { sightings: { ...before, steps } } });
  });
}
