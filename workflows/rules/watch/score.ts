import type { WatchRecord } from '../../protocol/record';
import type { ObjectFacts } from '../../protocol/round';
import { rounded } from './levels';

/** What an expression came to. `absent` and `fault` say why it came to nothing. */
export type Outcome = { value: unknown } | { absent: string } | { fault: string };

/** One row, with all that the Watch's expressions say of it. */
export interface Reading extends Pick<ObjectFacts, 'score' | 'dimensions' | 'redLines'> {
  record: WatchRecord;
  /** Whether its time is its own, and not that of the Round. */
  timed: boolean;
  /** `unjudged`: a lookup that `where` needs has failed. */
  fate: 'kept' | 'filtered' | 'unjudged';
  faults: string[];
  /** It rests on a lookup that has failed. */
  doubtful: boolean;
}

type Dimension = ObjectFacts['dimensions'][number];

/** Missing is not zero: a dimension with no value drops out. */
export function scoreOf(dimensions: Dimension[]): number | null {
  let [sum, weights] = [0, 0];
  for (const { weight, value } of dimensions) {
    if (value === null) continue;
    sum += weight * value;
    weights += weight;
  }
  return weights > 0 ? rounded(sum / weights) : null;
}

/** True and false are 1 and 0. A number beyond either is taken as that end, and the rest is a fault. */
export function dimensionOf(
  name: string,
  weight: number,
  outcome: Outcome,
): { dimension: Dimension; fault?: string } {
  const dropped = (missing: string): Dimension => ({ name, weight, value: null, missing });
  const failed = (why: string): { dimension: Dimension; fault: string } => ({
    dimension: dropped(why),
    fault: `The dimension "${name}" could not be evaluated: ${why}.`,
  });
  if ('absent' in outcome) return { dimension: dropped(outcome.absent) };
  if ('fault' in outcome) return failed(outcome.fault);
  const { value } = outcome;
  if (value === null || value === '') return { dimension: dropped('it is empty') };
  if (!['number', 'bigint', 'boolean'].includes(typeof value)) {
    return failed(
      typeof value === 'string'
        ? 'it is text. If that text holds a number, read it with double(…)'
        : 'it is not a number. Give a number',
    );
  }
  const number = Number(value);
  if (!Number.isFinite(number)) return failed(`it is ${number}. Look for a division by zero`);
  const within = rounded(Math.min(1, Math.max(0, number)));
  const note = rounded(number) !== within && `${rounded(number)} counts as ${within}`;
  return { dimension: { name, weight, value: within, ...(note && { note }) } };
}

/** A red line over an absent field does not hold. */
export function crossingOf(when: string, outcome: Outcome): { holds: boolean; fault?: string } {
  if ('absent' in outcome) return { holds: false };
  if ('value' in outcome && (typeof outcome.value === 'boolean' || outcome.value === null)) {
    return { holds: outcome.value === true };
  }
  const why = 'fault' in outcome ? outcome.fault : 'it is neither true nor false';
  return { holds: false, fault: `The red line \`${when}\` could not be evaluated: ${why}.` };
}
