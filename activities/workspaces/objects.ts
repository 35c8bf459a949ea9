import type { Git } from './git';
import { type RawPath, splitRecords } from './raw-path';

export type ObjectFormat = 'sha1' | 'sha256';

export const modes = {
  file: '100644',
  executable: '100755',
  symlink: '120000',
  submodule: '160000',
} as const;

export interface Entry {
  mode: string;
  id: string;
  sizeBytes: number;
}

export type Tree = ReadonlyMap<RawPath, Entry>;

export const author = { name: 'Countersign', email: 'countersign@localhost' };

export function formatOf(id: string): ObjectFormat {
  return id.length === 64 ? 'sha256' : 'sha1';
}

/** The variable that lets git read, and never write, another folder of objects. */
export function borrowing(objectsFolder: string): Record<string, string> {
  return { GIT_ALTERNATE_OBJECT_DIRECTORIES: `"${objectsFolder.replace(/["\\]/g, '\\$&')}"` };
}

export async function readTree(git: Git, tree: string): Promise<Tree> {
  const records = splitRecords(await git.bytes(['ls-tree', '-r', '-z', '--long', tree]));
  return new Map(
    records.map((record) => {
      const tab = record.indexOf('\t');
      const [mode = '', , id = '', size] = record.slice(0, tab).split(/ +/);
      return [record.slice(tab + 1), { mode, id, sizeBytes: Number(size) || 0 }];
    }),
  );
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.id === b?.id && a?.mode === b?.mode;
}

export function differingPaths(a: Tree, b: Tree): RawPath[] {
  const paths = new Set([...a.keys(), ...b.keys()]);
  return [...paths].filter((path) => !sameEntry(a.get(path), b.get(path))).sort();
}

/** The content of each blob, by id. */
export async function readContents(git: Git, ids: string[]): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  if (ids.length === 0) return contents;
  const wanted = [...new Set(ids)];
  const output = await git.bytes(['cat-file', '--batch=%(objectsize)'], {
    input: `${wanted.join('\n')}\n`,
  });
  let offset = 0;
  for (const id of wanted) {
    const start = output.indexOf('\n', offset) + 1;
    const sizeBytes = Number(output.toString('latin1', offset, start));
    if (Number.isNaN(sizeBytes)) throw new Error(`The mirror lacks the object ${id}`);
    contents.set(id, output.subarray(start, start + sizeBytes));
    offset = start + sizeBytes + 1;
  }
  return contents;
}

/** The same arguments give the same id, on any worker and at any time. */
export function writeCommit(
  git: Git,
  commit: {
    tree: string;
    parent: string | null;
    merged?: string;
    message: string;
    atSeconds: number;
  },
): Promise<string> {
  const signature = `${author.name} <${author.email}> ${commit.atSeconds} +0000`;
  const lines = [
    `tree ${commit.tree}`,
    ...[commit.parent, commit.merged].flatMap((parent) => (parent ? [`parent ${parent}`] : [])),
    `author ${signature}`,
    `committer ${signature}`,
    '',
    commit.message,
    '',
  ];
  return git.text(['hash-object', '-w', '-t', 'commit', '--stdin'], { input: lines.join('\n') });
}
