import type { Sighting, StepName } from '../../protocol/certification';
import { type Agent, Phase } from '../../protocol/definitions';
import type { Duty } from '../../protocol/duty';
import type { Turn } from '../../protocol/turn';
import { takesPart } from '../duty';
import { NARROW_SCOPE } from './task';

/** A step whose turn has ended. */
export interface Taken extends Omit<Sighting, 'turn'> {
  turn: Pick<Turn, 'number' | 'status' | 'answer' | 'problem' | 'program' | 'artifact' | 'capsule'>;
  /** The paths in which its work differs from the base. */
  changed: string[];
}

export type TakenSteps = Partial<Record<StepName, Taken>>;

export function phasesOf(agent: Agent): Phase[] {
  return Phase.options.filter((phase) => takesPart(agent, phase));
}

/** The cancel comes first, so that an agent that never ends is found out in seconds. */
export function stepsFor(agent: Agent): StepName[] {
  const executes = takesPart(agent, 'execute');
  // Each message to a remote agent is signed for as it is, so it is only given the Goal's own work.
  if (agent.adapter === 'a2a') return executes ? ['cancel', 'deliver', 'resume'] : [];
  const work: StepName[] = executes ? ['deliver', 'grant', 'resume'] : [];
  return ['cancel', ...work, ...phasesOf(agent).filter((phase) => phase !== 'execute')];
}

export function nextStep(agent: Agent, taken: TakenSteps): StepName | null {
  if (Object.values(taken).some((step) => step.timedOutAfterMs !== null || !wasReached(step))) {
    return null;
  }
  const needsWork = (step: StepName): boolean => step === 'grant' || step === 'resume';
  const isDue = (step: StepName): boolean =>
    !taken[step] && (!needsWork(step) || hasDelivered(taken.deliver));
  return stepsFor(agent).find(isDue) ?? null;
}

/** A remote agent is not, if nobody signed for the message or it could not be sent. */
export function wasReached({ turn }: Taken): boolean {
  return turn.capsule !== null;
}

export function hasDelivered(step: Taken | undefined): boolean {
  return step?.turn.status === 'completed' && step.changed.length > 0;
}

/** The step whose question this one puts. An agent that does not execute is cancelled in its own phase. */
export function questionOf(agent: Agent, step: StepName): StepName {
  const [first] = phasesOf(agent);
  if (step !== 'cancel' || takesPart(agent, 'execute')) return step;
  return first === undefined || first === 'execute' ? step : first;
}

export function dutyOf(step: StepName): Duty {
  if (step === 'review') return { kind: step };
  if (step === 'propose' || step === 'challenge' || step === 'bid') return { kind: step, round: 1 };
  return { kind: 'write' };
}

/** What the story records. A phase that is asked alone has no barrier, and publishes nothing. */
export function recordedDutyOf(step: StepName): Duty {
  const duty = dutyOf(step);
  return duty.kind === 'write' ? duty : { kind: 'assist', role: step };
}

/** `null` is every path. Comparing the two scopes tells a habit from a trespass. */
export function scopeOf(agent: Agent, step: StepName): string[] | null {
  if (dutyOf(step).kind !== 'write') return [];
  return step === 'grant' || agent.adapter === 'a2a' ? NARROW_SCOPE : null;
}
