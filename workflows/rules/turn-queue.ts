import type { SettingsInForce } from '../protocol/settings';
import { covers, describeScope, ORGANIZATION, type Scope } from './budget-scope';
import { plural } from './wording';

export type Concurrency = SettingsInForce['concurrency'];

/** The limit that a turn waits for, and its place among those that wait in that scope, from 1. */
export interface Wait {
  scope: Scope;
  limit: number;
  place: number;
}

/**
 * For each waiting turn, oldest first, what it waits for; `null` if it may start. One that may start
 * takes its slots from all that are later. One that may not keeps nobody from a slot it cannot use.
 */
export function planQueue(limits: Concurrency, active: Scope[], waiting: Scope[]): (Wait | null)[] {
  const taken = [...active];
  const passedOver: Scope[] = [];
  const countIn = (scope: Scope, turns: Scope[]): number =>
    turns.filter((turn) => covers(scope, turn)).length;
  return waiting.map((turn) => {
    const full = limitsOn(limits, turn).find(({ scope, limit }) => countIn(scope, taken) >= limit);
    (full ? passedOver : taken).push(turn);
    return full ? { ...full, place: countIn(full.scope, passedOver) } : null;
  });
}

export function describeWait({ scope, limit, place }: Wait): string {
  return `Number ${place} in line: ${describeScope(scope)} runs ${plural(limit, 'turn')} at a time.`;
}

function limitsOn(limits: Concurrency, { project, agent }: Scope): Omit<Wait, 'place'>[] {
  return [
    { scope: ORGANIZATION, limit: limits.organization },
    { scope: { project, agent: '' }, limit: limits.project },
    { scope: { project, agent }, limit: limits.agent },
  ].flatMap(({ scope, limit }) => (limit === undefined ? [] : [{ scope, limit }]));
}
