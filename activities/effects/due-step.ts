import type { StepInput } from '@countersign/workflows/effect/activities';
import type { Effect, Plan } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Decision, Gate } from '@countersign/workflows/protocol/gate';
import { progressOf } from '@countersign/workflows/rules/progress';
import {
  approvedGate,
  artifactIn,
  effectsIn,
  eventsOf,
  frozenIn,
  placeOf,
  type Story,
} from '@countersign/workflows/rules/story';
import type { Subject } from '../packs/capability';

export type Intent = Pick<Effect, 'version' | 'gate' | 'artifact' | 'index' | 'attempt' | 'step'>;

export interface Approved {
  gate: Gate;
  decision: Decision;
  plan: Plan;
}

export interface DueStep extends Approved {
  intent: Intent;
  /** An earlier try recorded this intent, and may have acted on it. */
  claimed: boolean;
  subject: Subject;
}

/** A plan comes from the gate that the ledger says was approved, and never from the caller. */
export function approvedPlan(story: Story, gateId: string): Approved {
  const approved = approvedGate(story, gateId);
  if (approved && 'plan' in approved.gate.request) {
    return { ...approved, plan: approved.gate.request.plan };
  }
  const message = `No approval of the gate ${gateId} is on record, so nothing was done.`;
  throw new CountersignError('forbidden', message);
}

/** `null` unless it is the very step that its plan must take next. */
export function dueStep(story: Story, { gateId, index }: StepInput): DueStep | null {
  const approved = approvedPlan(story, gateId);
  const progress = progressOf(story, gateId, approved.plan);
  const step = approved.plan.steps[index];
  if (!step || progress.state !== 'ready' || progress.index !== index) return null;

  const { undoes } = step;
  const undoing = undoes && effectsIn(story).find((effect) => placeOf(effect) === placeOf(undoes));
  const { artifact } = undoing ?? approved.plan;
  const { attempt } = progress;
  const fresh: Intent = { version: 1, gate: gateId, artifact, index, attempt, step };
  const claim = eventsOf(story, 'effect.claimed').find(
    ({ content }) => keyOf(content) === keyOf(fresh),
  );
  const goal = frozenIn(story).content;
  return {
    ...approved,
    intent: claim?.content ?? fresh,
    claimed: claim !== undefined,
    subject: { goal, artifact: artifactIn(story, artifact), key: placeOf(fresh), undoing },
  };
}

/** Its key in the ledger, which holds one claim and one outcome for each attempt at a step. */
export function keyOf(intent: Intent): string {
  return `${placeOf(intent)}/${intent.attempt}`;
}
