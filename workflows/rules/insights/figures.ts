import { GateKind } from '../../protocol/gate';
import { type Insights, leastSamples, ReworkCause, type Wait } from '../../protocol/insights';
import { DAY_MS, momentsOf, offsetMs } from '../wall-clock';
import { compare } from './comparison';
import {
  adoptionOf,
  type ClosedGate,
  type ClosedGoal,
  costOf,
  couldBeAdopted,
  rateOf,
} from './samples';

const bandsMs = [60_000, 600_000, 3_600_000, 8 * 3_600_000, DAY_MS, 7 * DAY_MS, null];
const mostDailyPeriods = 31;

export interface Observed {
  nowMs: number;
  days: number;
  timezone?: string;
  goals: ClosedGoal[];
  gates: ClosedGate[];
  capped: boolean;
  open: { gates: number; oldestAtMs: number | null };
}

/** The days are whole days in the zone, and today is the last. A wall time. */
function firstDay(nowMs: number, days: number, timezone: string): number {
  return (Math.floor((nowMs + offsetMs(timezone, nowMs)) / DAY_MS) + 1 - days) * DAY_MS;
}

/** Where the clocks skip midnight, the day starts as they do. */
function startOfDay(day: number, timezone: string): number {
  return momentsOf(timezone, day)[0] ?? day - offsetMs(timezone, day - DAY_MS);
}

export function startOfWindow(nowMs: number, days: number, timezone = 'UTC'): number {
  return startOfDay(firstDay(nowMs, days, timezone), timezone);
}

export function insightsOf(observed: Observed): Insights {
  const { nowMs, days, goals, capped, timezone = 'UTC' } = observed;
  const first = firstDay(nowMs, days, timezone);
  const periodDays = days > mostDailyPeriods ? 7 : 1;
  return {
    version: 1,
    from: dayOf(first),
    to: dayOf(first + (days - 1) * DAY_MS),
    goals: goals.length,
    capped,
    adoption: adoptionOf(goals),
    cost: costOf(goals),
    waiting: waitingOf(observed),
    rework: reworkOf(goals.filter(couldBeAdopted)),
    comparison: compare(goals),
    periodDays,
    periods: Array.from({ length: Math.ceil(days / periodDays) }, (_, index) =>
      periodOf(goals, first + index * periodDays * DAY_MS, periodDays, timezone),
    ),
  };
}

function periodOf(
  all: ClosedGoal[],
  day: number,
  days: number,
  timezone: string,
): Insights['periods'][number] {
  const fromMs = startOfDay(day, timezone);
  const untilMs = startOfDay(day + days * DAY_MS, timezone);
  const goals = all.filter(({ closedAtMs }) => closedAtMs >= fromMs && closedAtMs < untilMs);
  const { count, of } = adoptionOf(goals);
  const { microUsd, adopted } = costOf(goals);
  return {
    from: dayOf(day),
    adopted: count,
    notAdopted: of - count,
    microUsd,
    microUsdPerAdopted: adopted > 0 ? Math.round(microUsd / adopted) : null,
  };
}

function waitingOf({ gates, open, nowMs }: Observed): Insights['waiting'] {
  // A gate that expired kept its Goal waiting longest of all.
  const waited = gates.filter(({ by }) => by !== 'rule');
  const bandOf = ({ waitMs }: ClosedGate): number | null | undefined =>
    bandsMs.find((upToMs) => upToMs === null || waitMs <= upToMs);
  return {
    ...waitOf(waited),
    byKind: GateKind.options
      .map((kind) => ({ kind, ...waitOf(waited.filter((gate) => gate.kind === kind)) }))
      .filter((wait) => wait.gates > 0),
    bands: bandsMs.map((upToMs) => ({
      upToMs,
      gates: waited.filter((gate) => bandOf(gate) === upToMs).length,
    })),
    decidedByRule: gates.length - waited.length,
    expired: waited.filter(({ by }) => by === 'expiry').length,
    open: open.gates,
    oldestOpenMs: open.oldestAtMs === null ? null : Math.max(nowMs - open.oldestAtMs, 0),
  };
}

function waitOf(gates: ClosedGate[]): Wait {
  const sorted = gates.map(({ waitMs }) => waitMs).sort((a, b) => a - b);
  const at = (share: number): number | null =>
    sorted.length < leastSamples.toShow
      ? null
      : (sorted[Math.ceil(share * sorted.length) - 1] ?? null);
  return { gates: sorted.length, medianMs: at(0.5), p90Ms: at(0.9) };
}

function reworkOf(goals: ClosedGoal[]): Insights['rework'] {
  return {
    ...rateOf(goals.filter(({ rework }) => rework.length > 0).length, goals.length),
    causes: ReworkCause.options.map((cause) => ({
      cause,
      goals: goals.filter(({ rework }) => rework.includes(cause)).length,
    })),
  };
}

function dayOf(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}
