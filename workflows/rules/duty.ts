import type { Agent, Phase } from '../protocol/definitions';
import type { Duty } from '../protocol/duty';
import type { Goal, Stage } from '../protocol/goal';

export function phaseOf({ kind }: Duty): Phase {
  return kind === 'write' || kind === 'assist' || kind === 'trial' ? 'execute' : kind;
}

/** An agent sits out the phases that it does not list. With no list, a command only executes. */
export function takesPart({ adapter, phases }: Agent, phase: Phase): boolean {
  return phases?.includes(phase) ?? (adapter !== 'command' || phase === 'execute');
}

export function isBehindBarrier(duty: Duty): duty is Extract<Duty, { round: number }> {
  return 'round' in duty;
}

/** What any other turn does to its checkout is thrown away. */
export function keepsFiles({ submission, explains }: Goal, { kind }: Duty): boolean {
  if (explains) return false;
  return kind === 'propose'
    ? submission.arena?.trial === true
    : kind === 'write' || kind === 'trial';
}

export function stageOf(duty: Duty): Stage {
  return duty.kind === 'trial' ? 'propose' : phaseOf(duty);
}

export function sameDuty(a: Duty, b: Duty): boolean {
  const detail = (duty: Duty): string | number | null =>
    'round' in duty ? duty.round : 'role' in duty ? duty.role : null;
  return a.kind === b.kind && detail(a) === detail(b);
}
