import { type Entry, modes, sameEntry } from './objects';
import type { RawPath } from './raw-path';
import { describeFile, forEachFile, hashFile, type Site, scan } from './scan';

/** What setup left in a checkout, which is none of the agent's work. */
export interface SetupMark {
  created: ReadonlySet<RawPath>;
  /** Tracked files as setup left them; `undefined` for one that it deleted. */
  changed: ReadonlyMap<RawPath, Entry | undefined>;
}

export const noSetup: SetupMark = { created: new Set(), changed: new Map() };

export async function readSetupMark(site: Site): Promise<SetupMark> {
  const { files, repositories, skipped } = await scan(site);
  const changed = new Map<RawPath, Entry | undefined>();
  await forEachFile([...site.start], async ([path, laid]) => {
    if (laid.mode === modes.submodule) return;
    const file = files.has(path) ? describeFile(site.folder, path) : undefined;
    const entry = file && { ...file, id: await hashFile(site, file) };
    if (!sameEntry(entry, laid)) changed.set(path, entry);
  });
  const untracked = [...files].filter((path) => !site.tracked.has(path));
  return { created: new Set([...untracked, ...repositories, ...skipped]), changed };
}
