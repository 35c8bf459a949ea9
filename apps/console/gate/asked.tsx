import type { GateView } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { Brief } from '../goal/brief';

const SHORT_CHARACTERS = 600;

/**
 * Work is judged against its brief, so a short one comes before the work. A long one would push
 * that out of sight, and comes after. A page gives it both places, and it takes one.
 */
export function Asked({ gate, at }: { gate: GateView; at: 'start' | 'end' }): ReactNode {
  const { title, brief, constraints, prefer } = gate;
  const { length } = [brief, ...constraints, ...prefer].join('').trim();
  const place = length > 0 && length <= SHORT_CHARACTERS ? 'start' : 'end';
  if (place !== at) return null;
  return <Brief title={title} brief={brief} constraints={constraints} prefer={prefer} />;
}
