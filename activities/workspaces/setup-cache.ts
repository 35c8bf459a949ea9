import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { z } from 'zod';
import { digestOf } from '../ledger/digest';
import type { Home } from '../service/home';
import { isLockfile, isManifest } from './ecosystems';
import { removeFolder, statOrNull, withTemporaryFolder } from './folders';
import { listInstalled } from './installed-paths';
import { foldersAbove } from './raw-path';
import type { Checkout } from './workspaces';

/** A checkout and its scratch home, on the host. */
export interface SetupFolders {
  checkout: string;
  home: string;
}

export interface SetupInputs {
  project: string;
  repository: string | null;
  setup: string;
  files: { path: string; id: string }[];
  /** Those that lend setup their secrets. */
  connections?: string[];
  /** A Playbook's inputs, which setup may read. */
  env?: Record<string, string>;
}

/** What setup left behind on an untouched base, kept to spare later runs the wait. */
export interface SetupCache {
  keyOf(inputs: SetupInputs): string;
  /**
   * `downloads` fills the scratch home, and setup must still run. `installed` also copies the
   * dependencies into the checkout, in place of setup. After `false`, setup must run.
   */
  restore(key: string, folders: SetupFolders, what: 'installed' | 'downloads'): Promise<boolean>;
  /** Call after `markSetup`, before anything else has run in these folders. */
  store(key: string, folders: SetupFolders, checkout: Pick<Checkout, 'setupPaths'>): Promise<void>;
}

const Manifest = z.object({
  version: z.literal(1),
  id: z.string(),
  /** `null` if setup did more than install dependencies. */
  installed: z.array(z.string()).nullable(),
});
type Manifest = z.infer<typeof Manifest>;

const maxEntries = 8;
const abandonedAfterMs = 24 * 3600_000;

export function createSetupCache({ home }: { home: Home }): SetupCache {
  return {
    keyOf,
    restore: (key, folders, what) => restore(join(home.setupCache, key), folders, what),
    async store(key, folders, checkout) {
      const entry = join(home.setupCache, key);
      if (await readManifest(entry)) return;
      const installed = await listInstalled(folders.checkout, checkout.setupPaths());
      await withTemporaryFolder(home.setupCache, async (temporary) => {
        const draft = join(temporary, 'entry');
        await copy(folders.home, join(draft, 'home'));
        for (const path of installed ?? []) {
          await copy(join(folders.checkout, path), join(draft, 'checkout', path));
        }
        const manifest: Manifest = { version: 1, id: randomUUID(), installed };
        await writeFile(join(draft, 'entry.json'), JSON.stringify(manifest));
        await rename(draft, entry);
        // Another worker came first, or the disk is full. Either way setup just runs again.
      }).catch(() => undefined);
      await evict(home.setupCache);
    },
  };
}

/** Whether a file decides what setup does, as far as its name can tell. */
export function isReadBySetup(setup: string, path: string): boolean {
  return isManifest(path) || isLockfile(path) || setup.includes(path);
}

function keyOf({ files, connections = [], ...inputs }: SetupInputs): string {
  const read = files
    .filter(({ path }) => isReadBySetup(inputs.setup, path))
    .map(({ path, id }) => `${id} ${path}`)
    .sort();
  const machine = [process.platform, process.arch, process.versions.modules];
  return digestOf({ version: 1, ...inputs, connections, read, machine }).slice(-40);
}

async function restore(
  entry: string,
  folders: SetupFolders,
  what: 'installed' | 'downloads',
): Promise<boolean> {
  const manifest = await readManifest(entry);
  const installed = what === 'installed' ? manifest?.installed : [];
  if (!manifest || !installed) return false;
  const downloads = await readdir(join(entry, 'home')).catch(() => []);
  const copies = [
    ...installed.map((path) => ({ side: 'checkout' as const, path })),
    ...downloads.map((path) => ({ side: 'home' as const, path })),
  ];
  for (const { side, path } of copies) if (!(await isFree(folders[side], path))) return false;
  try {
    await utimes(entry, new Date(), new Date());
    for (const { side, path } of copies) {
      await copy(join(entry, side, path), join(folders[side], path));
    }
    // An entry that was evicted meanwhile may have been copied only in part.
    if ((await readManifest(entry))?.id === manifest.id) return true;
  } catch {
    // A cache that cannot be read is a miss.
  }
  for (const { side, path } of copies) await removeFolder(join(folders[side], path));
  return false;
}

/** Whether nothing is at `path`, and only real folders lead to it. */
async function isFree(root: string, path: string): Promise<boolean> {
  for (const folder of foldersAbove(path)) {
    if ((await statOrNull(join(root, folder)))?.isDirectory() === false) return false;
  }
  return (await statOrNull(join(root, path))) === null;
}

/** `cp` is several times quicker than Node on a large node_modules. Symlinks stay symlinks. */
async function copy(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  await execa('cp', ['-R', '-P', '-p', '--', from, to]);
}

function readManifest(entry: string): Promise<Manifest | null> {
  return readFile(join(entry, 'entry.json'), 'utf8')
    .then((text) => Manifest.parse(JSON.parse(text)))
    .catch(() => null);
}

/** Keeps the entries that were used last, and drops the drafts of workers that died. */
async function evict(root: string): Promise<void> {
  const all = await Promise.all(
    (await readdir(root).catch(() => [])).map(async (name) => ({
      name,
      draft: name.startsWith('temporary-'),
      usedAtMs: (await statOrNull(join(root, name)))?.mtimeMs ?? 0,
    })),
  );
  const entries = all.filter(({ draft }) => !draft).sort((a, b) => b.usedAtMs - a.usedAtMs);
  const abandoned = all.filter((one) => one.draft && one.usedAtMs < Date.now() - abandonedAfterMs);
  for (const { name } of [...entries.slice(maxEntries), ...abandoned]) {
    await withTemporaryFolder(root, (bin) =>
      rename(join(root, name), join(bin, name)).catch(() => undefined),
    );
  }
}
