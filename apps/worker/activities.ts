import { planEffect } from '@countersign/activities/effects/plan-effect';
import { takeStep } from '@countersign/activities/effects/take-step';
import { openGate, readGate } from '@countersign/activities/gates/open-gate';
import { closeRun } from '@countersign/activities/goals/close-run';
import { freeze } from '@countersign/activities/goals/freeze';
import { raiseBudget } from '@countersign/activities/goals/raise-budget';
import { checkStop } from '@countersign/activities/goals/stop-goal';
import type { Dependencies } from '@countersign/activities/service/dependencies';
import { queueTurn, takeTurn } from '@countersign/activities/turns/take-turn';
import { verify } from '@countersign/activities/verifier/verify';
import type { EffectActivities } from '@countersign/workflows/effect/activities';
import type { GateActivities } from '@countersign/workflows/gate/activities';
import type { GoalActivities } from '@countersign/workflows/goal/activities';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { RunActivities } from '@countersign/workflows/run/activities';
import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';

export type Activities = RunActivities & GateActivities & EffectActivities & GoalActivities;

const heartbeatEveryMs = 1000;
// Whoever submits a Goal is waiting to hear that its repository cannot be reached.
const freezeAttemptsWhenUnavailable = 2;

export function createActivities(dependencies: Dependencies): Activities {
  const { db } = dependencies;
  const activity = adapterFor(dependencies);
  return {
    checkStop: activity((goalId) => checkStop(db, goalId)),
    closeRun: activity((input) => closeRun(dependencies, input), { neverGivesUp: true }),
    openGate: activity((input) => openGate(db, input)),
    readGate: activity((gateId) => readGate(db, gateId)),
    planEffect: activity((input) => planEffect(dependencies, input)),
    takeStep: activity((input) => takeStep(dependencies, input)),
    freeze: activity((goalId) => freeze(dependencies, goalId), {
      attemptsWhenUnavailable: freezeAttemptsWhenUnavailable,
    }),
    queueTurn: activity((input) => queueTurn(db, input)),
    takeTurn: activity((input, signal) => takeTurn(dependencies, input, signal)),
    verify: activity((input, signal) => verify(dependencies, input, signal)),
    raiseBudget: activity((input) => raiseBudget(db, input)),
  };
}

type Adapter = <Input, Output>(
  run: (input: Input, signal: AbortSignal) => Promise<Output>,
  patience?: { attemptsWhenUnavailable?: number; neverGivesUp?: boolean },
) => (input: Input) => Promise<Output>;

/** Every activity heartbeats, and its errors are scrubbed here before Temporal stores them. */
function adapterFor({ secrets, log }: Dependencies): Adapter {
  return (run, { attemptsWhenUnavailable = Number.POSITIVE_INFINITY, neverGivesUp = false } = {}) =>
    async (input) => {
      const context = Context.current();
      const { activityType, attempt, workflowExecution } = context.info;
      const heartbeats = setInterval(() => context.heartbeat(), heartbeatEveryMs);
      try {
        return await run(input, context.cancellationSignal);
      } catch (err) {
        if (context.cancellationSignal.aborted) await context.cancelled;
        const expected = err instanceof CountersignError;
        const final =
          expected && (err.code !== 'unavailable' || attempt >= attemptsWhenUnavailable);
        const workflow = workflowExecution?.workflowId;
        log[expected ? 'info' : 'error']({ err, workflow, attempt }, `${activityType} failed`);
        throw ApplicationFailure.create({
          message: secrets.scrub(messageOf(err)).slice(0, 4000).toWellFormed(),
          type: expected ? err.code : 'unexpected',
          nonRetryable: final && !neverGivesUp,
        });
      } finally {
        clearInterval(heartbeats);
      }
    };
}
