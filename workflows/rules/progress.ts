import type { Effect, Plan } from '../protocol/effect';
import type { Decision, Gate } from '../protocol/gate';
import { describeDenial } from './gate-rules';
import { decisionOn, effectsIn, eventsOf, gatesIn, landed, type Story } from './story';

/** How far the plan at a gate has got. */
export type Progress =
  /** People have yet to decide `gate`: the plan's own, or one about a step of unknown outcome. */
  | { state: 'asking'; gate: string }
  | { state: 'ready'; index: number; attempt: number }
  | { state: 'done' }
  /** It was never approved. */
  | { state: 'declined'; decision: Decision }
  /** `effect` is the step that did not land; `null` if a rule stopped the plan. */
  | { state: 'stopped'; effect: Effect | null; reason: string };

export function progressOf(story: Story, gateId: string, plan: Plan): Progress {
  const decision = decisionOn(story, gateId);
  if (!decision) return { state: 'asking', gate: gateId };
  if (decision.status !== 'approved') return { state: 'declined', decision };

  const effects = effectsIn(story).filter(({ gate }) => gate === gateId);
  const index = effects.filter(landed).length;
  if (index >= plan.steps.length) return { state: 'done' };
  const denial = eventsOf(story, 'effect.denied').find(({ content }) => content.gate === gateId);
  if (denial) {
    const reason = `It was stopped after its approval. ${describeDenial(denial.content)}`;
    return { state: 'stopped', effect: null, reason };
  }
  const effect = effects.find((each) => each.index === index);
  if (!effect) return { state: 'ready', index, attempt: 1 };
  // People say that it did not happen, and so have it sent once more.
  if (effect.attestedBy) return { state: 'ready', index, attempt: effect.attempt + 1 };
  const doubt = doubtAbout(story, effect);
  if (doubt && !decisionOn(story, doubt.id)) return { state: 'asking', gate: doubt.id };
  return { state: 'stopped', effect, reason: describeEffect(effect) };
}

/** The `unknown` gate about that attempt at that step. */
export function doubtAbout(
  story: Story,
  { gate, index, attempt }: Pick<Effect, 'gate' | 'index' | 'attempt'>,
): Gate | undefined {
  return gatesIn(story).find(
    ({ request }) =>
      request.kind === 'unknown' &&
      request.gate === gate &&
      request.index === index &&
      request.attempt === attempt,
  );
}

export function describeEffect({ status, step, detail }: Effect): string {
  if (status === 'failed') return `Could not ${step.action}. ${detail}`;
  if (status === 'unknown') return `The step to ${step.action} has an unknown outcome. ${detail}`;
  return detail;
}

const refusals: Record<Decision['kind'], string> = {
  select: 'rejected every Proposal',
  adopt: 'rejected the change',
  action: 'rejected the plan',
  unknown: 'left the outcome unknown',
  budget: 'declined to raise the budget',
  question: 'declined to answer',
  submit: 'declined to start the Goal',
  change: 'rejected the change',
};

/** Why nothing followed from a gate. */
export function describeRefusal(decision: Decision): string {
  const { status, kind, votes } = decision;
  const rejection = votes.find((vote) => vote.verb === 'reject');
  if (rejection) {
    const why = rejection.comment ? `: ${rejection.comment}` : '.';
    return `${rejection.by.name} ${refusals[kind]}${why}`;
  }
  if (status === 'rejected') return describeDenial(decision);
  if (status === 'expired') return `Nobody decided the ${kind} gate in time.`;
  return `The ${kind} gate was ${status}, and nothing followed.`;
}
