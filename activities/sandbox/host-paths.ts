import { accessSync, constants, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';

export interface Link {
  path: string;
  target: string;
}

const mostLinks = 40;
// Most paths that are looked for are not there, and an error costs many times the look.
const quietly = { throwIfNoEntry: false } as const;

/** Whether `path` is `folder`, or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
}

/** Where an absolute path really leads, and every symbolic link on the way. It need not exist. */
export function trace(path: string): { real: string; links: Link[] } {
  const links: Link[] = [];
  const rest = path.split('/');
  let real = '/';
  for (let part = rest.shift(); part !== undefined; part = rest.shift()) {
    const next = join(/* turbopackIgnore: true */ real, part);
    const target = links.length < mostLinks ? targetOf(next) : null;
    if (target === null) {
      real = next;
      continue;
    }
    links.push({ path: next, target });
    real = isAbsolute(target) ? '/' : dirname(next);
    rest.unshift(...target.split('/'));
  }
  return { real, links };
}

function targetOf(path: string): string | null {
  return orElse(null, () =>
    lstatSync(path, quietly)?.isSymbolicLink() ? readlinkSync(path) : null,
  );
}

export function isFile(path: string): boolean {
  return orElse(false, () => statSync(path, quietly)?.isFile() === true);
}

export function isFolder(path: string): boolean {
  return orElse(false, () => statSync(path, quietly)?.isDirectory() === true);
}

export function isProgram(path: string): boolean {
  return orElse(false, () => {
    if (!isFile(path)) return false;
    accessSync(path, constants.X_OK);
    return true;
  });
}

/** The paths of what a folder holds; none if it cannot be read. */
export function entriesOf(folder: string): string[] {
  return orElse([], () => readdirSync(folder).map((name) => join(folder, name)));
}

export function linksIn(folder: string): string[] {
  return orElse([], () =>
    readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isSymbolicLink())
      .map((entry) => join(folder, entry.name)),
  );
}

/** A package finds its dependencies anywhere up to there. */
export function outermostNodeModules(path: string): string | null {
  return /^.*?\/node_modules(?=\/|$)/.exec(path)?.[0] ?? null;
}

function orElse<T>(fallback: T, look: () => T): T {
  try {
    return look();
  } catch {
    return fallback;
  }
}
