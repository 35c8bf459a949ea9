import { durationMs } from '../protocol/duration';
import { fieldsOf, matcherOf, whyNotCron } from './cron';
import { DAY_MS, momentsOf, offsetMs, offsetsAround, zoneNamed } from './wall-clock';

// A slot is a moment at which a schedule is due. These rules say which there are; Temporal only
// wakes a worker at them, so a wake too many starts nothing.

export interface Timing {
  cron?: string;
  every?: string;
  timezone?: string;
}

export const MOST_MISSED_COUNTED = 1000;

export interface Due {
  latestMs: number;
  /** The slots before it. Counting stops one past `MOST_MISSED_COUNTED`. */
  missed: { firstMs: number; lastMs: number; count: number } | null;
}

export function checkSchedule({
  cron,
  every,
  timezone,
}: Timing): { field: string[]; message: string }[] {
  const faults = {
    cron: cron && whyNotCron(cron),
    every: every && durationMs(every) % 1000 !== 0 && 'Give whole seconds, such as 30s or 15m',
    timezone: timezone && whyNotZone(timezone),
  };
  return Object.entries(faults).flatMap(([field, message]) =>
    message ? [{ field: [field], message }] : [],
  );
}

function whyNotZone(name: string): string | null {
  // An abbreviation names several zones, or one that keeps no daylight saving.
  if (zoneNamed(name) && /\/|^(?:utc|gmt)$/i.test(name)) return null;
  return `"${name}" is not the name of a time zone. Give one such as Europe/Berlin, America/New_York or UTC`;
}

export function describeSchedule({ cron, every, timezone = 'UTC' }: Timing): string {
  if (!cron) return every ? `Every ${every}` : 'No schedule';
  const [minute = '', hour = '', ...rest] = fieldsOf(cron);
  const days = new Map([
    ['* * *', 'Every day'],
    ['* * 1-5', 'Monday to Friday'],
    ['* * mon-fri', 'Monday to Friday'],
    ...'Sunday Monday Tuesday Wednesday Thursday Friday Saturday Sunday'
      .split(' ')
      .flatMap((day, index): [string, string][] => [
        [`* * ${index}`, `Every ${day}`],
        [`* * ${day.slice(0, 3).toLowerCase()}`, `Every ${day}`],
      ]),
  ]).get(rest.join(' '));
  if (!days || !/^\d+$/.test(hour + minute)) return `Cron ${cron} (${timezone})`;
  return `${days} at ${hour.padStart(2, '0')}:${minute.padStart(2, '0')} (${timezone})`;
}

/** The first slot after that moment; `null` if there is no schedule. */
export function nextSlot(timing: Timing, afterMs: number): number | null {
  return stepperOf(timing)(afterMs);
}

/** The slots after one moment, up to and including another; `null` if there are none. */
export function dueSlots(timing: Timing, afterMs: number, untilMs: number): Due | null {
  const next = stepperOf(timing);
  const firstMs = next(afterMs);
  if (firstMs === null || firstMs > untilMs) return null;
  const latestMs = lastSlot(next, firstMs, untilMs);
  if (latestMs === firstMs) return { latestMs, missed: null };
  let count = 0;
  for (let at = firstMs; at < latestMs && count <= MOST_MISSED_COUNTED; count += 1) {
    at = next(at) ?? latestMs;
  }
  return { latestMs, missed: { firstMs, lastMs: lastSlot(next, firstMs, latestMs - 1), count } };
}

type Stepper = (afterMs: number) => number | null;

function stepperOf({ cron, every, timezone = 'UTC' }: Timing): Stepper {
  if (cron) return cronStepper(cron, timezone);
  if (!every) return () => null;
  // Counted from 1970, as Temporal counts, so that applying a definition again moves no slot.
  const everyMs = durationMs(every);
  return (afterMs) => (Math.floor(afterMs / everyMs) + 1) * everyMs;
}

function cronStepper(cron: string, zone: string): Stepper {
  const match = matcherOf(cron);
  const slotsAt = (wallMs: number): number[] => {
    const moments = momentsOf(zone, wallMs);
    if (runsEveryHour(cron)) return moments;
    return [moments[0] ?? wallMs - offsetMs(zone, wallMs - DAY_MS)];
  };
  // Around a change of the clocks, a later wall time can be an earlier moment.
  return (afterMs) => {
    let best = Number.POSITIVE_INFINITY;
    let wall = match(afterMs + Math.min(...offsetsAround(zone, afterMs)));
    for (
      ;
      wall !== null && wall - Math.max(...offsetsAround(zone, wall)) < best;
      wall = match(wall)
    ) {
      best = Math.min(best, ...slotsAt(wall).filter((slot) => slot > afterMs));
    }
    return Number.isFinite(best) ? best : null;
  };
}

/** Such a schedule keeps its pace when the clocks change. Any other keeps its times of day. */
function runsEveryHour(cron: string): boolean {
  return /^(?:\*|0-23)(?:\/1)?$/.test(fieldsOf(cron)[1] ?? '');
}

/** By halving, since a year of slots is too many to walk. `slotMs` is one at or before `untilMs`. */
function lastSlot(next: Stepper, slotMs: number, untilMs: number): number {
  let [low, high] = [slotMs, untilMs];
  while ((next(low) ?? Number.POSITIVE_INFINITY) <= high) {
    const middle = Math.floor((low + high) / 2);
    const found = next(middle);
    if (found !== null && found <= high) low = found;
    else high = middle;
  }
  return low;
}
