import { z } from 'zod';

const unitMs: Record<string, number> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: 86_400_000,
  w: 604_800_000,
};
// Sticky, or a long number with no unit would be read again from each of its digits.
const part = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d|w) ?/gy;
const longestMs = 3650 * 86_400_000;
const advice = 'Give a duration with a unit, such as 90s, 30m, 1h30m or 3d';

/** The milliseconds in a duration such as `1h30m`; NaN if the text is not one. */
export function durationMs(text: string): number {
  if (text === '' || text.replace(part, '') !== '') return Number.NaN;
  let totalMs = 0;
  for (const [, amount, unit] of text.matchAll(part)) {
    totalMs += Number(amount) * (unitMs[unit ?? ''] ?? Number.NaN);
  }
  return Math.round(totalMs);
}

export const Duration = z
  .string({ error: advice })
  .max(40, advice)
  .refine((text) => durationMs(text) > 0 && durationMs(text) <= longestMs, advice);
