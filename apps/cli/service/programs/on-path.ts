import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries are skipped: they would run a program from whatever folder the user is in. */
export function pathFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function findOnPath(name: string): string | null {
  return (
    pathFolders()
      .map((folder) => join(folder, name))
      .find(isExecutable) ?? null
  );
}
