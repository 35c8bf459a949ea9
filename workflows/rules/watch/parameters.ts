import type { Change } from '../../protocol/gate';
import type { Parameter } from '../../protocol/suggestion';
import type { Watch } from '../../protocol/watch';
import { ladderOf } from './levels';
import { sortedJson } from './order';

// A Watch's parameters are its thresholds and its weights. All else in it is a right or a hard gate.

export function thresholdPath(level: string): string {
  return `levels.${level}`;
}

export function weightPath(dimension: string): string {
  return `score.${dimension}.weight`;
}

export function withParameters(watch: Watch, parameters: Parameter[]): Watch {
  const moved = new Map(parameters.map(({ path, after }) => [path, after]));
  const levels = Object.entries(watch.levels).map(([name, cost]) => [
    name,
    moved.get(thresholdPath(name)) ?? cost,
  ]);
  const score = Object.entries(watch.score).map(([name, { weight, value }]) => [
    name,
    { weight: moved.get(weightPath(name)) ?? weight, value },
  ]);
  return { ...watch, levels: Object.fromEntries(levels), score: Object.fromEntries(score) };
}

/** What a `change` gate's rules are told. */
export function parameterFacts(changes: Pick<Change, 'before' | 'after'>[]): {
  parameters: Parameter[];
  onlyParameters: boolean;
} {
  const each = changes.map(({ before, after }) => {
    if (before?.kind !== 'watch' || after?.kind !== 'watch')
      return { parameters: [], isAll: false };
    const parameters = movedBetween(before, after);
    const isAll = sortedJson(withParameters(before, parameters)) === sortedJson(after);
    return { parameters, isAll: isAll && keepsOrder(before, after) };
  });
  return {
    parameters: each.flatMap(({ parameters }) => parameters),
    onlyParameters: each.length > 0 && each.every(({ isAll }) => isAll),
  };
}

/** The order of the levels says which one passes quiet hours, and what a red line outranks. */
export function keepsOrder(before: Watch, after: Watch): boolean {
  const orderOf = (watch: Watch): string =>
    ladderOf(watch)
      .map(({ name }) => name)
      .join();
  const costs = Object.values(after.levels);
  return orderOf(before) === orderOf(after) && new Set(costs).size === costs.length;
}

function movedBetween(before: Watch, after: Watch): Parameter[] {
  const now = valuesOf(after);
  return [...valuesOf(before)].flatMap(([path, value]) => {
    const next = now.get(path);
    return next === undefined || next === value ? [] : { path, before: value, after: next };
  });
}

function valuesOf({ levels, score }: Watch): Map<string, number> {
  return new Map([
    ...Object.entries(levels).map(([name, cost]) => [thresholdPath(name), cost] as const),
    ...Object.entries(score).map(([name, { weight }]) => [weightPath(name), weight] as const),
  ]);
}
