import type { Agent, Phase } from '../protocol/definitions';
import type { Duty } from '../protocol/duty';

export function phaseOf({ kind }: Duty): Phase {
  return kind === 'write' || kind === 'assist' || kind === 'trial' ? 'execute' : kind;
}

/** An agent sits out the phases that it does not list. With no list, a command only executes. */
export function takesPart({ adapter, phases }: Agent, phase: Phase): boolean {
  return phases?.includes(phase) ?? (adapter !== 'command' || phase === 'execute');
}
