// Orders that depend on no locale, and on no order of rows or of keys.

export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** The higher first, and no score last. */
export function compareScores(a: number | null, b: number | null): number {
  return (b ?? -1) - (a ?? -1);
}

export function isBefore(a: string, b: string): boolean {
  return Date.parse(a) < Date.parse(b);
}

export function later(a: string | undefined, b: string): string {
  return a === undefined || isBefore(a, b) ? b : a;
}

/** PostgreSQL gives JSON back with its keys in an order of its own. */
export function sortedJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(sortedJson).join()}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const fields = Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, field]) => `${JSON.stringify(name)}:${sortedJson(field)}`);
  return `{${fields.join()}}`;
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
