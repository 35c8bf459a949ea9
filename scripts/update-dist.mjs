import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** A process that started from an earlier build may still load that build's chunks. */
const keepOldFilesMs = 60 * 60_000;

function filesIn(folder) {
  return readdirSync(folder, { recursive: true }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
}

function replace(source, target) {
  if (existsSync(target) && readFileSync(source).equals(readFileSync(target))) return;
  mkdirSync(dirname(target), { recursive: true });
  const draft = `${target}.${process.pid}`;
  copyFileSync(source, draft);
  renameSync(draft, target);
}

/** Merges `folders` into `dist` under running services, none of which sees half a file. */
export function updateDist(folders, dist, { isComplete, keepsOldFiles }) {
  const sources = new Map(
    folders.flatMap((folder) => filesIn(folder).map((path) => [path, join(folder, path)])),
  );
  // New files first, so that a changed one never names a chunk that is not there yet.
  const added = [...sources.keys()].filter((path) => !existsSync(join(dist, path)));
  for (const path of new Set([...added, ...sources.keys()])) {
    replace(sources.get(path), join(dist, path));
  }
  if (!isComplete) return;

  for (const path of filesIn(dist).filter((path) => !sources.has(path))) {
    const target = join(dist, path);
    // A migration from another branch must not linger, or it would be applied.
    if (path.startsWith('prisma/migrations/')) {
      rmSync(dirname(target), { recursive: true, force: true });
    } else if (!keepsOldFiles || Date.now() - statSync(target).mtimeMs > keepOldFilesMs) {
      rmSync(target);
    }
  }
}
