import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { WatchRecord } from '@countersign/workflows/protocol/record';
import { sortedJson } from '@countersign/workflows/rules/watch/order';
import type { Outcome } from '@countersign/workflows/rules/watch/score';
import { serialize } from '@marcbachmann/cel-js';
import { compileOverRow, compileRule, outcomeOf } from './compile';
import type { Join } from './lookup-uses';

/** The rows that a record could match, or why that cannot be told. */
export type Candidates = JsonObject[] | Exclude<Outcome, { value: unknown }>;

/** A row that lacks the key matches nothing. If all lack it, the rule has the wrong name. */
export function indexLookup(
  name: string,
  rows: JsonObject[],
  join: Join,
): (record: WatchRecord) => Candidates {
  const key = compileOverRow(join.row, serialize(join.key));
  const probe = compileRule(serialize(join.probe));
  const index = new Map<unknown, JsonObject[]>();
  const whys = new Set<string>();
  let isFaulty = false;
  for (const row of rows) {
    const outcome = outcomeOf(key, { [join.row]: row });
    if ('value' in outcome) {
      const slot = slotOf(outcome.value);
      const alike = index.get(slot);
      if (!alike) index.set(slot, [row]);
      else if (!join.isAll) alike.push(row);
    } else {
      isFaulty ||= 'fault' in outcome;
      whys.add('fault' in outcome ? outcome.fault : outcome.absent);
    }
  }
  const [why] = [...whys].sort();
  const isBlind = why !== undefined && (isFaulty || index.size === 0);
  const none: Candidates = isBlind ? { fault: `in lookups.${name}, ${why}` } : [];
  return (record) => {
    const outcome = outcomeOf(probe, { record });
    return 'value' in outcome ? (index.get(slotOf(outcome.value)) ?? none) : outcome;
  };
}

/** The same for values that CEL takes for equal. */
function slotOf(value: unknown): unknown {
  if (typeof value === 'string') return `"${value}`;
  if (typeof value === 'bigint') return Number(value);
  if (value instanceof Date) return `@${value.getTime()}`;
  if (typeof value !== 'object' || value === null) return value;
  return sortedJson(
    JSON.parse(
      JSON.stringify(value, (_, each) => (typeof each === 'bigint' ? Number(each) : each)),
    ),
  );
}
