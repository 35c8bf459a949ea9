import { parse } from 'csv-parse/browser/esm/sync';
import { diffArrays } from 'diff';

/** Past this many edits, all the old rows are shown as removed and all the new as added. */
const MOST_EDITS = 2000;

export interface TableRow {
  change: 'added' | 'removed' | null;
  /** Its place in the file, from 1. For a removed row, in the file as it was. */
  number: number;
  cells: string[];
}

function recordsIn(path: string, text: string): string[][] {
  const isTabbed = /\.tsv$/i.test(path);
  const [head = ''] = text.split('\n', 1);
  const separator = head.includes(';') && !head.includes(',') ? ';' : ',';
  // The browser's build of the parser cannot take off a byte order mark itself.
  return parse(text.replace(/^\uFEFF/, ''), {
    delimiter: isTabbed ? '\t' : separator,
    quote: isTabbed ? null : '"',
    record_delimiter: ['\r\n', '\n'],
    relax_column_count: true,
    relax_quotes: true,
  });
}

/** A table's rows, with those that changed marked if it has two versions. Throws if it is malformed. */
export function tableRows(
  path: string,
  before: string | undefined,
  after: string | undefined,
): TableRow[] {
  const [old = [], now = []] = [before, after].map((text) =>
    recordsIn(path, text ?? '').map((cells) => ({ cells, key: JSON.stringify(cells) })),
  );
  if (before === undefined)
    return now.map(({ cells }, index) => ({ change: null, number: index + 1, cells }));
  const parts = diffArrays(old, now, {
    comparator: (a, b) => a.key === b.key,
    maxEditLength: MOST_EDITS,
  }) ?? [
    { removed: true, added: false, value: old },
    { removed: false, added: true, value: now },
  ];
  let [oldNumber, newNumber] = [0, 0];
  return parts.flatMap(({ added, removed, value }) =>
    value.map(({ cells }): TableRow => {
      if (!added) oldNumber += 1;
      if (removed) return { change: 'removed', number: oldNumber, cells };
      newNumber += 1;
      return { change: added ? 'added' : null, number: newNumber, cells };
    }),
  );
}
