import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { entriesOf } from './host-paths';

const closeOnExec = 0o2000000;

let inherited: number[] | undefined;

/**
 * The `stdio` entries, from `first` on, that put an idle pipe over whatever our own parent left
 * open. Node marks only the lowest such descriptors close-on-exec, and bubblewrap passes on all.
 */
export function coverInheritedDescriptors(first: number): ('pipe' | 'ignore')[] {
  inherited ??= entriesOf('/proc/self/fdinfo')
    .filter(survivesExec)
    .map((path) => Number(basename(path)));
  const length = Math.max(first - 1, ...inherited) + 1 - first;
  return Array.from({ length }, (_, at) => (inherited?.includes(first + at) ? 'pipe' : 'ignore'));
}

function survivesExec(infoPath: string): boolean {
  try {
    const flags = /^flags:\s*(\d+)/m.exec(readFileSync(infoPath, 'utf8'))?.[1] ?? '0';
    return (Number.parseInt(flags, 8) & closeOnExec) === 0;
  } catch {
    return false;
  }
}
