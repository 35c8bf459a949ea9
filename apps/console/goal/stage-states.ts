import type { BarrierKind } from '@countersign/workflows/protocol/arena';
import { SEND } from '@countersign/workflows/protocol/effect';
import type { GateKind } from '@countersign/workflows/protocol/gate';
import { Stage } from '@countersign/workflows/protocol/goal';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { landed } from '@countersign/workflows/rules/story';
import { plural } from '@countersign/workflows/rules/wording';
import { effectState, gateStates, reviewStates, turnStates } from '../ui/states';
import type { State } from '../ui/tone';

// Each stage is read from what was recorded in it. That a Goal has closed does not mean that it
// passed every stage, and the picture must never say so.

function answered({ arena }: GoalView, kind: BarrierKind): State | null {
  const barrier = arena?.barriers.find((candidate) => candidate.kind === kind);
  if (!barrier) return null;
  const count = barrier.answered.length;
  if (barrier.asked.length === 0) return { tone: 'plain', label: 'Nobody asked' };
  const tone = count === 0 ? 'bad' : count < barrier.asked.length ? 'plain' : 'good';
  return { tone, label: `${count} of ${barrier.asked.length}` };
}

function decided({ closedGates }: GoalView, kind: GateKind): State | null {
  const gates = closedGates.filter((gate) => gate.kind === kind);
  const last = gates.toSorted((a, b) => a.openedAt.localeCompare(b.openedAt)).at(-1);
  return last ? gateStates[last.status] : null;
}

function executed(goal: GoalView): State | null {
  const turns = goal.turns.filter(({ duty }) => duty.kind === 'write' || duty.kind === 'assist');
  const last = turns.at(-1);
  if (!last)
    return goal.arena?.selected && goal.artifact ? { tone: 'good', label: 'By its trial' } : null;
  if (last.status !== 'completed') return turnStates[last.status];
  return last.problem
    ? { tone: 'bad', label: 'Files refused' }
    : { tone: 'good', label: plural(turns.length, 'turn') };
}

function verified({ evidence, artifact }: GoalView): State | null {
  const tested = evidence.filter(
    (item) => item.artifact === artifact?.digest && ['scope', 'setup', 'check'].includes(item.kind),
  );
  if (tested.length === 0) return null;
  if (tested.some((item) => item.passed === false)) return { tone: 'bad', label: 'Failed' };
  return tested.some((item) => item.kind === 'check')
    ? { tone: 'good', label: 'Passed' }
    : { tone: 'plain', label: 'No checks ran' };
}

function reviewed({ reviews, artifact, turns }: GoalView): State | null {
  const review = reviews.findLast((candidate) => candidate.artifact === artifact?.digest);
  if (review) return reviewStates[review.verdict];
  const asked = turns.some(({ duty }) => duty.kind === 'review');
  return asked ? { tone: 'plain', label: 'No verdict' } : null;
}

function recorded(goal: GoalView, stage: Stage): State | null {
  switch (stage) {
    case 'freeze':
      return goal.base && { tone: 'good', label: 'Frozen' };
    case 'propose':
    case 'challenge':
    case 'bid':
      return answered(goal, stage);
    case 'select':
      return goal.arena?.selected
        ? { tone: 'good', label: goal.arena.selected }
        : decided(goal, stage);
    case 'execute':
      return executed(goal);
    case 'verify':
      return verified(goal);
    case 'review':
      return reviewed(goal);
    case 'adopt':
      return decided(goal, stage);
    case 'effect': {
      if (goal.reverted) return { tone: 'plain', label: 'Reverted' };
      const effects = goal.effects.filter(
        ({ step }) => !step.undo && !step.readOnly && step.capability !== SEND,
      );
      const telling = effects.find((effect) => !landed(effect)) ?? effects.at(-1);
      if (!telling) return null;
      const state = effectState(telling);
      // On a phone a stage has no room for the longer word.
      return state.label === 'Acknowledged' ? { ...state, label: 'Sent' } : state;
    }
    case 'receipt':
      return goal.receipts.length > 0 ? { tone: 'good', label: 'Signed' } : null;
  }
}

function underWay(goal: GoalView): State {
  if (goal.cancelRequested) return { tone: 'active', label: 'Cancelling' };
  if (goal.status === 'waiting') return { tone: 'waiting', label: 'At a gate' };
  const open = goal.turns.filter(({ status }) => status === 'queued' || status === 'running');
  if (open.length > 0 && open.every(({ status }) => status === 'queued')) return turnStates.queued;
  return { tone: 'active', label: 'Under way' };
}

const arenaStages: Stage[] = ['propose', 'challenge', 'bid', 'select'];

export function stagesOf({ submission, contract }: GoalView): Stage[] {
  const hasReviewer =
    Boolean(submission.reviewer ?? contract?.reviewer) || submission.risk === 'high';
  return Stage.options.filter((stage) =>
    stage === 'review' ? hasReviewer : submission.arena || !arenaStages.includes(stage),
  );
}

/** `null` for a stage that was not reached. */
export function stageState(goal: GoalView, stage: Stage): State | null {
  if (goal.outcome !== null) return recorded(goal, stage);
  if (stage === goal.stage) return underWay(goal);
  const passed = Stage.options.indexOf(stage) < Stage.options.indexOf(goal.stage);
  return passed ? recorded(goal, stage) : null;
}
