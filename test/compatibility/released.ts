import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';

const file = new URL('released.txt.gz', import.meta.url);

/** All that any release has offered. */
export function releasedSurface(): string[] {
  return gunzipSync(readFileSync(file)).toString().trimEnd().split('\n');
}

export function addToReleased(lines: string[]): void {
  const all = [...new Set([...releasedSurface(), ...lines])].sort();
  writeFileSync(file, gzipSync(`${all.join('\n')}\n`));
}
