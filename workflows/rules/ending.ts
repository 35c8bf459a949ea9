import type { Effect } from '../protocol/effect';
import type { Decision } from '../protocol/gate';
import type { Ending } from '../protocol/goal';
import { describeDenial } from './gate-rules';
import { effectsIn, eventsOf, landed, type Story } from './story';

/**
 * How a run ended. What happened in the world, or a rejection, outranks a stop that came too late.
 * A stop outranks whatever the workflow was in the middle of, which is `proposed`.
 */
export function endingOf(run: Story, stop: string | null, proposed: Ending | null): Ending {
  const effects = effectsIn(run);
  if (effects.some((effect) => effect.status !== 'failed')) return afterEffects(run, effects);
  if (effects[0]) {
    const rescue = effects[0].step.undo
      ? ''
      : ` This Goal has ended, and its change is kept. To apply it yourself: countersign goal diff ${run[0]?.link.chain} | git apply`;
    return { outcome: 'failed', reason: describe(effects[0]) + rescue };
  }
  const denial = lateDenial(run);
  if (denial) return { outcome: 'rejected', reason: denial };
  const decision = eventsOf(run, 'gate.decided').at(-1)?.content;
  if (decision?.status === 'rejected') return afterGate(decision);
  if (stop === 'expired') return { outcome: 'expired', reason: 'The deadline passed.' };
  if (stop === 'cancelled') {
    const by = eventsOf(run, 'cancel.requested').at(-1)?.content.by.name ?? 'Someone';
    return { outcome: 'cancelled', reason: `${by} cancelled it.` };
  }
  if (proposed) return proposed;
  return decision ? afterGate(decision) : { outcome: 'failed', reason: 'Nothing was decided.' };
}

function lateDenial(run: Story): string | null {
  const denial = eventsOf(run, 'effect.denied').at(-1)?.content;
  return denial ? `It was stopped after its approval. ${describeDenial(denial)}` : null;
}

function afterEffects(run: Story, effects: Effect[]): Ending {
  const gate = eventsOf(run, 'gate.opened').find(({ content }) => content.id === effects[0]?.gate);
  const request = gate?.content.request;
  const planned = request && 'plan' in request ? request.plan.steps.length : effects.length;
  const reason = [...effects.map(describe), lateDenial(run)].filter(Boolean).join(' ');
  const done = effects.filter(landed).length;
  if (done < planned) {
    return {
      outcome: 'partial',
      reason: `${done} of ${planned} steps are known to have landed. ${reason}`,
    };
  }
  return { outcome: effects[0]?.step.undo ? 'reverted' : 'adopted', reason };
}

function describe({ status, step, detail }: Effect): string {
  if (status === 'failed') return `Could not ${step.action}. ${detail}`;
  if (status === 'unknown') return `The step to ${step.action} has an unknown outcome. ${detail}`;
  return detail;
}

const refusals: Record<Decision['kind'], string> = {
  adopt: 'rejected the change',
  action: 'rejected the plan',
  budget: 'declined to raise the budget',
  question: 'declined to answer',
  submit: 'declined to start the Goal',
  change: 'rejected the change',
};

function afterGate(decision: Decision): Ending {
  const { status, kind, votes } = decision;
  const rejection = votes.find((vote) => vote.verb === 'reject');
  if (rejection) {
    const why = rejection.comment ? `: ${rejection.comment}` : '.';
    return { outcome: 'rejected', reason: `${rejection.by.name} ${refusals[kind]}${why}` };
  }
  if (status === 'rejected') return { outcome: 'rejected', reason: describeDenial(decision) };
  if (status === 'expired') {
    return { outcome: 'expired', reason: `Nobody decided the ${kind} gate in time.` };
  }
  return { outcome: 'failed', reason: `The ${kind} gate was ${status}, and nothing followed.` };
}
