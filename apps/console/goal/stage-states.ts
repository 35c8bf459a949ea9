import { Stage } from '@countersign/workflows/protocol/goal';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { landed } from '@countersign/workflows/rules/story';
import { plural } from '@countersign/workflows/rules/wording';
import { effectState, gateStates, turnStates } from '../ui/states';
import type { State } from '../ui/tone';

// Each stage is read from what was recorded in it. That a Goal has closed does not mean that it
// passed every stage, and the picture must never say so.

function executed({ turns }: GoalView): State | null {
  const last = turns.at(-1);
  if (!last) return null;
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

function recorded(goal: GoalView, stage: Stage): State | null {
  switch (stage) {
    case 'freeze':
      return goal.base && { tone: 'good', label: 'Frozen' };
    case 'execute':
      return executed(goal);
    case 'verify':
      return verified(goal);
    case 'adopt': {
      const gates = goal.closedGates.filter(({ kind }) => kind === 'adopt');
      const last = gates.toSorted((a, b) => a.openedAt.localeCompare(b.openedAt)).at(-1);
      return last ? gateStates[last.status] : null;
    }
    case 'effect': {
      if (goal.reverted) return { tone: 'plain', label: 'Reverted' };
      const effects = goal.effects.filter(({ step }) => !step.undo && !step.readOnly);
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
  if (goal.turns.at(-1)?.status === 'queued') return turnStates.queued;
  return { tone: 'active', label: 'Under way' };
}

/** `null` for a stage that was not reached. */
export function stageState(goal: GoalView, stage: Stage): State | null {
  if (goal.outcome !== null) return recorded(goal, stage);
  if (stage === goal.stage) return underWay(goal);
  const passed = Stage.options.indexOf(stage) < Stage.options.indexOf(goal.stage);
  return passed ? recorded(goal, stage) : null;
}
