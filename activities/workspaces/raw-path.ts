/**
 * A path inside a tree, one character to a byte. Git and Linux allow names that are not UTF-8, and
 * decoding such a name would make its file look deleted.
 */
export type RawPath = string;

export function bytesOf(path: RawPath): Buffer {
  return Buffer.from(path, 'latin1');
}

export function textOf(path: RawPath): string {
  return bytesOf(path).toString();
}

export function onDisk(folder: string, path: RawPath): Buffer {
  return Buffer.concat([Buffer.from(`${folder}/`), bytesOf(path)]);
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** `a` and `a/b` for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  const names = path.split('/');
  return names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
}

/** The records of git's `-z` output. */
export function splitRecords(output: Buffer): RawPath[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function joinRecords(records: RawPath[]): Buffer {
  return bytesOf(records.map((record) => `${record}\0`).join(''));
}
