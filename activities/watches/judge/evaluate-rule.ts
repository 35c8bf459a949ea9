import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { WatchRecord } from '@countersign/workflows/protocol/record';
import type { Outcome } from '@countersign/workflows/rules/watch/score';
import { plural } from '@countersign/workflows/rules/wording';
import { summaryOf } from '../../expressions/expression';
import { compileRule, outcomeOf } from './compile';
import { flagsOf, misreadFlag } from './flags';
import { type Candidates, indexLookup } from './lookup-index';
import { type LookupUse, lookupUsesOf } from './lookup-uses';

/** A few seconds' worth. */
const MOST_COMPARISONS = 20_000_000;

export interface Lookup {
  /** `null` if it failed and gave none. */
  rows: JsonObject[] | null;
  failed: boolean;
}

export interface Evaluated {
  /** One for each record. */
  outcomes: Outcome[];
  /** It reads a lookup that has failed. */
  doubtful: boolean;
}

/** One rule over all of a source's records, so that a lookup is indexed once and its cost is known. */
export function evaluateRule(
  source: string,
  records: WatchRecord[],
  lookups: Map<string, Lookup>,
): Evaluated {
  try {
    const { ast } = compileRule(source);
    const [uses, flags] = [lookupUsesOf(ast), flagsOf(ast)];
    const doubtful = uses.some(({ name }) => lookups.get(name)?.failed);
    const given = uses.map((use) => candidatesOf(use, lookups.get(use.name), records));
    refuseTooMany(uses, given, records.length);
    const rule = compileRule(withOwnLookups(source, uses));
    const outcomes = records.map((record, at) => {
      const own = given.map((each) => each[at] ?? []);
      const lists = Object.fromEntries(
        own.flatMap((rows, use) => (Array.isArray(rows) ? [[nameOf(use), rows]] : [])),
      );
      const outcome = outcomeOf(rule, { record, lookups: lists });
      const fault = 'value' in outcome && outcome.value !== true && misreadFlag(flags, record);
      if (fault) return { fault };
      // A list that was left out matters only if the rule came to read it.
      const unread =
        'absent' in outcome && own.find((_, use) => outcome.absent.endsWith(nameOf(use)));
      return unread && !Array.isArray(unread) ? unread : outcome;
    });
    return { outcomes, doubtful };
  } catch (error) {
    const outcome = { fault: summaryOf(error) };
    return { outcomes: records.map(() => outcome), doubtful: false };
  }
}

function candidatesOf(
  { name, join }: LookupUse,
  lookup: Lookup | undefined,
  records: WatchRecord[],
): Candidates[] {
  if (lookup?.rows && join) return records.map(indexLookup(name, lookup.rows, join));
  const all = lookup?.rows ?? { fault: `the lookup "${name}" gave no answer` };
  return records.map(() => all);
}

function nameOf(use: number): string {
  return `lookup_use_${use}`;
}

/** Each use of a lookup reads a list of its own, which holds only the rows that could match. */
function withOwnLookups(source: string, uses: LookupUse[]): string {
  return uses
    .map(({ node }, use) => ({ node, use }))
    .sort((a, b) => b.node.start - a.node.start)
    .reduce(
      (text, { node, use }) =>
        `${text.slice(0, node.start)}lookups.${nameOf(use)}${text.slice(node.end)}`,
      source,
    );
}

function refuseTooMany(uses: LookupUse[], given: Candidates[][], records: number): void {
  let comparisons = 0;
  for (let at = 0; at < records && uses.length > 0; at++) {
    let [outer, inner] = [0, 0];
    for (const [use, { nested }] of uses.entries()) {
      const rows = given[use]?.[at];
      const count = Array.isArray(rows) ? rows.length : 0;
      if (nested) inner += count;
      else outer += count;
    }
    comparisons += Math.max(1, outer) * Math.max(1, inner);
  }
  if (comparisons <= MOST_COMPARISONS) return;
  const name = uses[0]?.name;
  throw new Error(
    `it would make ${plural(comparisons, 'comparison')} with lookups.${name}, and the most is ${MOST_COMPARISONS.toLocaleString('en-US')}. Begin with an equality, which is indexed: lookups.${name}.exists(i, i.FIELD == record.data.FIELD && …)`,
  );
}
