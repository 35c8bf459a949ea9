import { isUtf8 } from 'node:buffer';
import { dirname, join } from 'node:path';
import type { Transaction } from '@countersign/prisma/client';
import { putBlob } from '../ledger/blobs';
import type { Secrets } from '../secrets/secrets';
import { listChanges, showDiff, wholePatch } from './diff';
import { withTemporaryFolder } from './folders';
import { type Git, isolatedGit } from './git';
import { initGitDirectory } from './git-directory';
import type { Tree } from './objects';
import { borrowing, differingPaths, modes, readContents, readTree } from './objects';
import { storePreviews } from './previews';
import { bytesOf, joinRecords, type RawPath } from './raw-path';
import { readWork, refuseIfTooLarge, type Work } from './read-work';
import { quoted, Refusal } from './refusal';
import type { Site } from './scan';
import type { SetupMark } from './setup-mark';
import { findNewEscape, type Links } from './symlinks';
import { together } from './together';
import type { Revision, Snapshot, Workspaces } from './workspaces';

export interface SnapshotDependencies extends Pick<Workspaces, 'open'> {
  db: Transaction;
  secrets: Pick<Secrets, 'scrub' | 'foundIn'>;
  env: NodeJS.ProcessEnv;
}

/** Works in a git directory beside the checkout, for this call only, so a refusal leaves nothing. */
export async function takeSnapshot(
  { db, secrets, env, open }: SnapshotDependencies,
  revision: Revision,
  { site, setup, baseEntries }: { site: Site; setup: SetupMark; baseEntries: Tree },
): Promise<Snapshot> {
  const { mirror } = await open(revision);
  const base = { id: revision.base.tree, entries: baseEntries };
  return withTemporaryFolder<Snapshot>(dirname(site.folder), async (temporary) => {
    const own = await initGitDirectory(isolatedGit(env), join(temporary, 'git'), site.format);
    const git = own.with(borrowing(join(mirror.folder, 'objects')));
    const work = await readWork(git, site, setup, join(temporary, 'ignore'));
    refuseUnfitFiles(base.entries, work, secrets);
    await refuseEscapes(git, base.entries, work);
    const tree = await writeTree(git, base, work);
    const [files, diff, pack] = await together([
      listChanges(git, base, { id: tree, entries: work.tree }),
      showDiff(git, [base.id, tree], secrets.scrub),
      git.bytes(['pack-objects', '--quiet', '--revs', '--window=0', '--stdout'], {
        input: `${tree}\n^${base.id}\n`,
      }),
    ]);
    const blobs = { pack: await putBlob(db, pack), diff: await putBlob(db, diff.text) };
    const isWhole = !diff.cut && files.every((file) => !file.binary);
    const patch = isWhole ? null : await wholePatch(git, [base.id, tree], secrets.scrub);
    const whole = patch === null ? {} : { patch: await putBlob(db, patch) };
    const previews = await storePreviews({ db, secrets }, git, files, [base.entries, work.tree]);
    const shown = previews.length > 0 ? { previews } : {};
    return { kind: 'taken', tree, files, ...blobs, diffCut: diff.cut, ...whole, ...shown };
  }).catch((error: unknown) => {
    if (error instanceof Refusal) return { kind: 'refused', problem: secrets.scrub(error.message) };
    throw error;
  });
}

function refuseUnfitFiles(base: Tree, work: Work, secrets: Pick<Secrets, 'foundIn'>): void {
  const changed = differingPaths(base, work.tree);
  refuseIfTooLarge(
    changed.flatMap((path) => {
      const entry = work.tree.get(path);
      return entry && entry.id !== base.get(path)?.id ? [{ path, ...entry }] : [];
    }),
  );
  for (const path of changed) {
    const content = work.contents.get(work.tree.get(path)?.id ?? '');
    if (secrets.foundIn(bytesOf(path)) || (content && secrets.foundIn(content))) {
      throw new Refusal(`${quoted(path)} holds a secret, in its name or content. Take it out.`);
    }
    // What the approver reads, and what the write scope judges, must be the file's real name.
    if (!isUtf8(bytesOf(path))) {
      throw new Refusal(`The name ${quoted(path)} is not UTF-8. Leave that file as it was.`);
    }
  }
}

async function refuseEscapes(git: Git, base: Tree, work: Work): Promise<void> {
  const linksIn = (tree: Tree): [RawPath, string][] =>
    [...tree].filter(([, { mode }]) => mode === modes.symlink).map(([path, { id }]) => [path, id]);
  const ids = [...linksIn(base), ...linksIn(work.tree)].map(([, id]) => id);
  const stored = await readContents(
    git,
    ids.filter((id) => !work.contents.has(id)),
  );
  const targetsIn = (tree: Tree): Links =>
    new Map(
      linksIn(tree).map(([path, id]) => [
        path,
        (work.contents.get(id) ?? stored.get(id))?.toString('latin1') ?? '',
      ]),
    );
  const link = findNewEscape(targetsIn(base), targetsIn(work.tree));
  if (link === undefined) return;
  throw new Refusal(
    `The symlink ${quoted(link)} leads outside the checkout's files. ` +
      'Remove it, or point it at one of them by a relative path.',
  );
}

async function writeTree(
  git: Git,
  base: { id: string; entries: Tree },
  work: Work,
): Promise<string> {
  const blobs = [...work.contents.values()].flatMap((content) => [
    Buffer.from(`blob\ndata ${content.length}\n`),
    content,
  ]);
  const changed = differingPaths(base.entries, work.tree);
  if (changed.length === 0) return base.id;
  const records = changed.map((path) => {
    const entry = work.tree.get(path) ?? { mode: '0', id: '0'.repeat(base.id.length) };
    return `${entry.mode} ${entry.id}\t${path}`;
  });
  await together([
    git.bytes(['fast-import', '--quiet', '--depth=0'], { input: Buffer.concat(blobs) }),
    git.bytes(['read-tree', base.id]),
  ]);
  await git.bytes(['-c', 'core.protectHFS=true', 'update-index', '-z', '--index-info'], {
    input: joinRecords(records),
  });
  const tree = await git.text(['write-tree']);
  // Git silently drops a name such as `.GIT/config`, and a submodule whose folder became a file.
  const [dropped] = differingPaths(await readTree(git, tree), work.tree);
  if (dropped === undefined) return tree;
  throw new Refusal(
    `Git cannot hold ${quoted(dropped)}: the name is reserved, or a file is in its way. ` +
      'Put that path back as it was.',
  );
}
