import type { Operation } from './operations';

export interface Match {
  operation: Operation;
  /** What stood in the path's braces, still percent-encoded. */
  values: [field: string, value: string][];
}

/** The operations at a path, one for each method. A fixed word wins over a value in braces. */
export function matchPath(operations: Operation[], path: string): Match[] {
  const segments = path.split('/');
  const matches = operations.flatMap((operation) => {
    const pattern = operation.path.split('/');
    if (pattern.length !== segments.length) return [];
    const values: Match['values'] = [];
    for (const [index, part] of pattern.entries()) {
      const segment = segments[index] ?? '';
      if (part.startsWith('{') && segment !== '') values.push([part.slice(1, -1), segment]);
      else if (part !== segment) return [];
    }
    return [{ operation, values }];
  });
  const fewest = Math.min(...matches.map(({ values }) => values.length));
  return matches.filter(({ values }) => values.length === fewest);
}
