import type { Course, WatchDecision } from '@countersign/workflows/protocol/round';

export const courseLabels: Record<Course, string> = {
  observe: 'Observe',
  report: 'Report',
  advise: 'Advise',
  escalate: 'Escalate',
};

const gateLabels: Record<string, string> = {
  open: 'It is not closed',
  past_baseline: 'It is new since the baseline',
  not_acknowledged: 'Nobody has acknowledged it',
  has_act: 'Its level has an act',
  not_reported: 'It has not been reported at this level',
  cooldown: 'No cooldown holds it',
  quiet_hours: 'No quiet hours hold it',
  attention: 'The attention budget does not hold it',
};

export function gateLabel(gate: string): string {
  return gateLabels[gate] ?? gate;
}

/** `Escalate · urgent`. */
export function verdictOf({ chosen, deferred, level }: WatchDecision): string {
  const silence = deferred ? 'Deferred' : 'Silent';
  const course = chosen === 'observe' ? silence : courseLabels[chosen];
  return level ? `${course} · ${level}` : course;
}
