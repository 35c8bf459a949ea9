// Each part of the build records whose code went into it, and the notices are written from that.
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';

const folder = '.build/bundled';
const parts = ['programs', 'workflows', 'console'] as const;
type Part = (typeof parts)[number];

export interface SourceMap {
  sources?: string[];
  sections?: { map: SourceMap }[];
}

export function sourcesOf({ sources = [], sections = [] }: SourceMap): string[] {
  return [...sources, ...sections.flatMap(({ map }) => sourcesOf(map))];
}

/** The package that holds a file. If that one has bundled another, our own copy of the other too. */
function packagesOf(file: string): string[] {
  const named = [...file.matchAll(/node_modules\/(?:@[^/]+\/)?[^/]+/g)];
  const folders = named.map((match) => file.slice(0, match.index) + match[0]);
  const holder = folders.findLast(isPackage);
  const innermost = holder === folders.at(-1) ? undefined : named.at(-1)?.[0];
  return [holder ?? [], innermost ?? []].flat().filter(isPackage);
}

function isPackage(path: string): boolean {
  return existsSync(join(path, 'package.json'));
}

/** `files` are absolute, or relative to the checkout. Our own are passed over. */
export async function recordBundled(part: Part, files: string[]): Promise<void> {
  const packages = files.flatMap((file) => packagesOf(relative('.', file)));
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, `${part}.json`), JSON.stringify([...new Set(packages)]));
}

/** The folder of each package that any part holds code of. */
export async function readBundled(): Promise<string[]> {
  const lists = await Promise.all(
    parts.map((part) => readFile(join(folder, `${part}.json`), 'utf8')),
  );
  return [...new Set(lists.flatMap((list): string[] => JSON.parse(list)))].sort();
}
