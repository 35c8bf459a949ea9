import type { Rejection, WatchRecord } from '@countersign/workflows/protocol/record';
import type { Watch } from '@countersign/workflows/protocol/watch';
import { type Answer, hasOwnTime } from '@countersign/workflows/rules/watch/coverage';
import { compareText } from '@countersign/workflows/rules/watch/order';
import {
  crossingOf,
  dimensionOf,
  type Outcome,
  type Reading,
  scoreOf,
} from '@countersign/workflows/rules/watch/score';
import { withDecimals } from './decimals';
import { evaluateRule, type Lookup } from './evaluate-rule';

const UNREAD: Outcome = { fault: 'it was not evaluated' };

/** Tries `where`, the dimensions and the red lines on every row. One that `where` fails on is rejected. */
export function readRecords(
  watch: Watch,
  answer: Answer,
  lookups: Map<string, Lookup>,
): { readings: Reading[]; rejected: Rejection[] } {
  const { outcomes, doubtful } = evaluateRule(watch.where ?? 'true', answer.records, lookups);
  const [kept, left, rejected]: [WatchRecord[], Reading[], Rejection[]] = [[], [], []];
  for (const [at, record] of answer.records.entries()) {
    const outcome = outcomes[at] ?? UNREAD;
    const value = 'value' in outcome ? outcome.value : undefined;
    if (value === true) kept.push(record);
    else if (value !== false && !doubtful) rejected.push(rejectionOf(record, outcome));
    else {
      const fate = doubtful ? 'unjudged' : 'filtered';
      left.push({
        record,
        timed: false,
        fate,
        score: null,
        dimensions: [],
        redLines: [],
        faults: [],
        doubtful,
      });
    }
  }
  return { readings: [...scored(watch, answer, kept, lookups, doubtful), ...left], rejected };
}

function scored(
  watch: Watch,
  answer: Answer,
  records: WatchRecord[],
  lookups: Map<string, Lookup>,
  isInDoubt: boolean,
): Reading[] {
  const scores = Object.entries(watch.score)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, { weight, value }]) => ({
      name,
      weight,
      ...evaluateRule(withDecimals(value), records, lookups),
    }));
  const lines = watch.always.map((line) => ({
    line,
    ...evaluateRule(line.when, records, lookups),
  }));
  const doubtful = isInDoubt || [...scores, ...lines].some((rule) => rule.doubtful);
  return records.map((record, at) => {
    const values = scores.map((rule) => ({
      rule,
      ...dimensionOf(rule.name, rule.weight, rule.outcomes[at] ?? UNREAD),
    }));
    const crossings = lines.map(({ line, outcomes }) => ({
      line,
      ...crossingOf(line.when, outcomes[at] ?? UNREAD),
    }));
    const dimensions = values.map(({ dimension }) => dimension);
    // A dimension that waits for its lookup is not missing, and rescaling would guess at it.
    const waits = values.some(({ rule, fault }) => rule.doubtful && fault);
    return {
      record,
      timed: Boolean(answer.source.push) || hasOwnTime(answer, record),
      fate: 'kept',
      score: waits ? null : scoreOf(dimensions),
      dimensions,
      redLines: crossings.filter(({ holds }) => holds).map(({ line }) => line),
      faults: [...values, ...crossings].flatMap(({ fault }) => fault ?? []),
      doubtful,
    };
  });
}

function rejectionOf({ source, line, data }: WatchRecord, outcome: Outcome): Rejection {
  const why =
    'absent' in outcome
      ? `${outcome.absent}. If it may be left out, ask has(record.data.FIELD) first`
      : 'fault' in outcome
        ? outcome.fault
        : 'it is neither true nor false';
  const excerpt = JSON.stringify(data).slice(0, 200).toWellFormed();
  return {
    source,
    line,
    code: 'where_failed',
    text: `\`where\` could not be evaluated: ${why}.`,
    excerpt,
  };
}
