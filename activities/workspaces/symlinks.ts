import type { RawPath } from './raw-path';

/** A tree's symlinks: where each points, by its path. */
export type Links = ReadonlyMap<RawPath, RawPath>;

// No system follows more links than this in one path, so a longer chain leads nowhere.
const maxHops = 64;

/** A link that leads out of the tree or into its `.git`, and did not in just that way before. */
export function findNewEscape(before: Links, after: Links): RawPath | undefined {
  const escapedBefore = escapesOf(before);
  return [...escapesOf(after)].find(([path, way]) => escapedBefore.get(path) !== way)?.[0];
}

function escapesOf(links: Links): Map<RawPath, string> {
  // On macOS, a name finds a link that is spelled in another case.
  const folded = new Map([...links].map(([path, target]) => [path.toLowerCase(), target]));
  const escapes = new Map<RawPath, string>();
  for (const link of links.keys()) {
    const way =
      wayOut(link, (path) => links.get(path)) ??
      wayOut(link, (path) => links.get(path) ?? folded.get(path.toLowerCase()));
    if (way !== null) escapes.set(link, way);
  }
  return escapes;
}

/** Resolves a path as the kernel would. Answers the targets met on the way out, or `null`. */
function wayOut(link: RawPath, targetOf: (path: RawPath) => RawPath | undefined): string | null {
  const reached: string[] = [];
  const targets: RawPath[] = [];
  const ahead = link.split('/');
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    if (name === '' || name === '.') continue;
    if (name.toLowerCase() === '.git') return targets.join('\0');
    if (name === '..') {
      if (reached.pop() === undefined) return targets.join('\0');
      continue;
    }
    const target = targetOf([...reached, name].join('/'));
    if (target === undefined) {
      reached.push(name);
      continue;
    }
    if (targets.push(target) > maxHops) return null;
    if (target.startsWith('/')) return targets.join('\0');
    ahead.unshift(...target.split('/'));
  }
  return null;
}
