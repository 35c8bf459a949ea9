import { closeBarrier } from '@countersign/activities/arena/close-barrier';
import { openBarrier } from '@countersign/activities/arena/open-barrier';
import { nextCommit } from '@countersign/activities/effects/next-commit';
import { planEffect } from '@countersign/activities/effects/plan-effect';
import { takeStep } from '@countersign/activities/effects/take-step';
import { findGate } from '@countersign/activities/gates/find-gate';
import { openGate, readGate } from '@countersign/activities/gates/open-gate';
import { closeRun } from '@countersign/activities/goals/close-run';
import { freeze } from '@countersign/activities/goals/freeze';
import { raiseBudget } from '@countersign/activities/goals/raise-budget';
import { checkStop } from '@countersign/activities/goals/stop-goal';
import { checkPause } from '@countersign/activities/pause/paused';
import { takeSlot } from '@countersign/activities/schedules/take-slot';
import { signContract } from '@countersign/activities/selection/sign-contract';
import type { Dependencies } from '@countersign/activities/service/dependencies';
import { assignRole } from '@countersign/activities/team/assign-role';
import { giveUpTurn } from '@countersign/activities/team/give-up-turn';
import { queueTurn, takeTurn } from '@countersign/activities/turns/take-turn';
import { verify } from '@countersign/activities/verifier/verify';
import type { ArenaActivities } from '@countersign/workflows/arena/activities';
import type { SelectActivities } from '@countersign/workflows/arena/selection';
import type { CertificationActivities } from '@countersign/workflows/certification/activities';
import type { EffectActivities } from '@countersign/workflows/effect/activities';
import type { GateActivities } from '@countersign/workflows/gate/activities';
import type { GoalActivities } from '@countersign/workflows/goal/activities';
import type { RunActivities } from '@countersign/workflows/run/activities';
import type { SlotActivities } from '@countersign/workflows/slot/activities';
import type { TeamActivities } from '@countersign/workflows/team/activities';
import type { TurnActivities } from '@countersign/workflows/turn/activities';
import type { RoundActivities } from '@countersign/workflows/watch/activities';
import { Context } from '@temporalio/activity';
import { asActivity } from './as-activity';
import { certificationActivities } from './certification-activities';
import { createRoundActivities } from './round-activities';

export type Activities = RunActivities &
  CertificationActivities &
  GateActivities &
  EffectActivities &
  GoalActivities &
  TurnActivities &
  ArenaActivities &
  SelectActivities &
  SlotActivities &
  RoundActivities &
  TeamActivities;

// Whoever submits a Goal is waiting to hear that its repository cannot be reached.
const freezeAttemptsWhenUnavailable = 2;

export function createActivities(dependencies: Dependencies): Activities {
  const { db } = dependencies;
  return {
    ...createRoundActivities(dependencies),
    ...certificationActivities(dependencies),
    checkStop: asActivity(dependencies, (goalId) => checkStop(db, goalId)),
    checkPause: asActivity(dependencies, (goalId) => checkPause(db, goalId)),
    closeRun: asActivity(dependencies, (input) => closeRun(dependencies, input), {
      neverGivesUp: true,
    }),
    openGate: asActivity(dependencies, (input) => openGate(db, input)),
    readGate: asActivity(dependencies, (gateId) => readGate(db, gateId)),
    planEffect: asActivity(dependencies, (input) => planEffect(dependencies, input)),
    takeStep: asActivity(dependencies, (input, signal) =>
      takeStep(dependencies, input, { signal, tries: Context.current().info.attempt }),
    ),
    takeStepIfApproved: asActivity(dependencies, async (input, signal) => {
      const { status } = await findGate(db, input.gateId);
      return status === 'approved' ? takeStep(dependencies, input, { signal }) : null;
    }),
    nextCommit: asActivity(dependencies, (goalId) => nextCommit(db, goalId)),
    freeze: asActivity(dependencies, (goalId) => freeze(dependencies, goalId), {
      attemptsWhenUnavailable: freezeAttemptsWhenUnavailable,
    }),
    queueTurn: asActivity(dependencies, (input) => queueTurn(db, input)),
    takeTurn: asActivity(dependencies, (input, signal) => takeTurn(dependencies, input, signal)),
    verify: asActivity(dependencies, (input, signal) => verify(dependencies, input, signal)),
    raiseBudget: asActivity(dependencies, (input) => raiseBudget(db, input)),
    openBarrier: asActivity(dependencies, (input) => openBarrier(db, input)),
    closeBarrier: asActivity(dependencies, (input) => closeBarrier(dependencies, input)),
    signContract: asActivity(dependencies, (input) => signContract(db, input)),
    assignRole: asActivity(dependencies, (input) => assignRole(db, input)),
    takeSlot: asActivity(dependencies, ({ schedule, wokenAtMs }) =>
      takeSlot(db, schedule, Math.max(wokenAtMs, Date.now())),
    ),
    giveUpTurn: asActivity(dependencies, (input) => giveUpTurn(db, input)),
  };
}
