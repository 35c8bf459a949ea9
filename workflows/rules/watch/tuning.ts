import type { ObjectFacts } from '../../protocol/round';
import type { Backtest, Parameter } from '../../protocol/suggestion';
import type { Watch } from '../../protocol/watch';
import { ladderOf, levelOf, rankOf, rounded } from './levels';
import { compareText } from './order';
import { keepsOrder, thresholdPath, weightPath, withParameters } from './parameters';
import { scoreOf } from './score';
import { entryOf } from './state';

const MOST_CANDIDATES = 3;
const MOST_DROPPED_NAMED = 20;

/** A person's word on one report. */
export interface Mark {
  object: string;
  mark: string;
  level: string;
  score: number | null;
  /** `null` once the object has gone on to another episode. */
  facts: ObjectFacts | null;
}

/** The levels at which each object was reported. */
export type Reports = Map<string, Set<string>>;

/** The changes worth a backtest, the most promising first. None silences what was marked useful. */
export function candidatesFor(watch: Watch, level: string, marks: Mark[]): Parameter[] {
  const noise = marks.filter((each) => each.mark === 'noise' && each.level === level);
  const cost = entryOf(watch.levels, level) ?? 1;
  const justAbove = noise.map(({ score }) =>
    rounded(Math.floor(rounded((score ?? 0) * 100)) / 100 + 0.01),
  );
  const thresholds = [...new Set(justAbove)]
    .filter((after) => after > cost && after <= 1)
    .sort((a, b) => a - b)
    .map((after) => ({ path: thresholdPath(level), before: cost, after }));
  const weights = Object.entries(watch.score).flatMap(([name, { weight }]) =>
    [0.5, 2].map((factor) => ({ path: weightPath(name), before: weight, after: weight * factor })),
  );
  return [...thresholds, ...weights]
    .flatMap((parameter) => {
      const changed = withParameters(watch, [parameter]);
      const removed = noise.filter((mark) => silences(watch, changed, mark)).length;
      return removed > 0 && keepsOrder(watch, changed) && !losesUseful(watch, changed, marks)
        ? { parameter, removed }
        : [];
    })
    .sort((a, b) => b.removed - a.removed)
    .slice(0, MOST_CANDIDATES)
    .map(({ parameter }) => parameter);
}

export function losesUseful(watch: Watch, changed: Watch, marks: Mark[]): boolean {
  return marks.some((each) => each.mark === 'useful' && silences(watch, changed, each));
}

/** A report is lost if its object is no longer reported at that level or above. */
export function compareReports(
  watch: Watch,
  before: Reports,
  after: Reports,
  marks: Mark[],
): Omit<Backtest, 'rounds'> {
  const costOf = (level: string): number => entryOf(watch.levels, level) ?? 0;
  const holds = (reports: Reports, object: string, level: string): boolean =>
    [...(reports.get(object) ?? [])].some((each) => costOf(each) >= costOf(level));
  const tally = (word: string): [number, number] => {
    const seen = marks.filter(
      ({ mark, object, level }) => mark === word && holds(before, object, level),
    );
    return [seen.length, seen.filter(({ object, level }) => !holds(after, object, level)).length];
  };
  const count = (reports: Reports): number =>
    [...reports.values()].reduce((sum, { size }) => sum + size, 0);
  const [[noise, noiseRemoved], [useful, usefulLost]] = [tally('noise'), tally('useful')];
  const dropped = [...before]
    .filter(([object, levels]) => [...levels].some((level) => !holds(after, object, level)))
    .map(([object]) => object)
    .sort(compareText)
    .slice(0, MOST_DROPPED_NAMED);
  return {
    reportsBefore: count(before),
    reportsAfter: count(after),
    noise,
    noiseRemoved,
    useful,
    usefulLost,
    dropped,
  };
}

export function isImprovement(backtest: Backtest): boolean {
  return (
    backtest.usefulLost === 0 &&
    backtest.noiseRemoved > 0 &&
    backtest.reportsAfter <= backtest.reportsBefore
  );
}

function silences(watch: Watch, changed: Watch, mark: Mark): boolean {
  return reaches(watch, watch, mark) && !reaches(watch, changed, mark);
}

/** With no facts to score again, another weight is taken to silence what is useful, and no noise. */
function reaches(watch: Watch, changed: Watch, { mark, level, score, facts }: Mark): boolean {
  const isReweighed = Object.entries(watch.score).some(
    ([name, { weight }]) => changed.score[name]?.weight !== weight,
  );
  if (isReweighed && !facts) return mark === 'noise';
  const dimensions = facts?.dimensions.map((each) => ({
    ...each,
    weight: entryOf(changed.score, each.name)?.weight ?? 0,
  }));
  const standing = {
    score: isReweighed && dimensions ? scoreOf(dimensions) : score,
    redLines: facts?.redLines ?? [],
  };
  const ladder = ladderOf(changed);
  return rankOf(levelOf(ladder, standing)) >= rankOf(ladder.find(({ name }) => name === level));
}
