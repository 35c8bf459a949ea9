import { appendFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isolatedGit } from './git';
import { initGitDirectory } from './git-directory';
import { author, borrowing, formatOf, readTree } from './objects';
import { textOf } from './raw-path';
import { noSetup, readSetupMark } from './setup-mark';
import { type SnapshotDependencies, takeSnapshot } from './snapshot';
import { together } from './together';
import type { Checkout, Opened, Revision } from './workspaces';

export async function createCheckout(
  dependencies: SnapshotDependencies,
  revision: Revision,
  folder: string,
): Promise<Checkout> {
  const opened = await dependencies.open(revision);
  const { git } = opened.mirror;
  const [base, work] = await together([
    readTree(git, revision.base.tree),
    revision.artifact && readTree(git, revision.artifact.tree),
    layOut(opened, revision, folder, dependencies.env),
  ]);
  const start = work ?? base;
  const tracked = new Set([...base.keys(), ...start.keys()]);
  const site = { folder, start, tracked, format: formatOf(revision.base.tree) };
  let setup = noSetup;
  return {
    async markSetup() {
      setup = await readSetupMark(site);
    },
    setupPaths: () => [...setup.created, ...setup.changed.keys()],
    rewritten: async () => [...(await readSetupMark(site)).changed.keys()].map(textOf).sort(),
    snapshot: () => takeSnapshot(dependencies, revision, { site, setup, baseEntries: base }),
  };
}

/** The only time that git runs with this `.git`: nothing but we have touched it yet. */
async function layOut(
  { mirror, baseCommit }: Opened,
  { base, artifact }: Revision,
  folder: string,
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const directory = join(folder, '.git');
  await mkdir(folder, { recursive: true });
  const own = await initGitDirectory(isolatedGit(env), directory, formatOf(base.tree));
  await appendFile(
    join(directory, 'config'),
    `[core]\n\tbare = false\n[user]\n\tname = ${author.name}\n\temail = ${author.email}\n`,
  );
  if (base.commit) await writeFile(join(directory, 'shallow'), `${base.commit}\n`);
  const git = own.in(folder).with(borrowing(join(mirror.folder, 'objects')));
  const pack = join(directory, 'objects', 'pack', 'pack');
  await together([
    git.bytes(['pack-objects', '--quiet', '--revs', '--window=0', pack], {
      input: `${baseCommit}\n`,
    }),
    git.bytes(['read-tree', '--reset', '-u', (artifact ?? base).tree]),
  ]);
  await writeFile(join(directory, 'refs', 'heads', 'main'), `${baseCommit}\n`);
  // Earlier work then shows as uncommitted changes, which the agent may keep or discard.
  if (artifact) await git.bytes(['read-tree', '--reset', base.tree]);
}
