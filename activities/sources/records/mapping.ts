import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { Source } from '@countersign/workflows/protocol/source';
import type { Outcome } from '@countersign/workflows/rules/watch/score';
import { createCompiler } from '../../expressions/expression';
import { outcomeOf } from '../../watches/judge/compile';

export const compileMapping = createCompiler({ row: 'map' }, { loopDepth: 1 });

export type Field = keyof NonNullable<Source['record']>;

type Read = (row: JsonObject) => Outcome;

/** How each part of a record is read from a row. `null` where the source does not say. */
export function mappingOf({ record, feed }: Source): Record<Field, Read | null> {
  const entryTime: Read = ({ updated }) => ({ value: updated });
  return {
    object: readerOf(record?.object ?? 'row.id'),
    type: readerOf(record?.type),
    time: readerOf(record?.time) ?? (feed ? entryTime : null),
    confidence: readerOf(record?.confidence),
  };
}

function readerOf(cel: string | undefined): Read | null {
  if (cel === undefined) return null;
  const expression = compileMapping(cel);
  return (row) => {
    const outcome = outcomeOf(expression, { row });
    const isEmpty = 'value' in outcome && (outcome.value === null || outcome.value === '');
    return isEmpty ? { absent: `${cel} is empty` } : outcome;
  };
}
