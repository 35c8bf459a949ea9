import { limits } from '@countersign/workflows/protocol/limits';
import type { Git } from './git';
import { findIgnored } from './ignored-paths';
import { type Entry, modes, type Tree } from './objects';
import type { RawPath } from './raw-path';
import { quoted, Refusal } from './refusal';
import type { DiskFile, Site } from './scan';
import { blobId, describeFile, forEachFile, hashFile, readContent, scan } from './scan';
import type { SetupMark } from './setup-mark';

/** The tree that the agent left, and by id the content that it wrote. */
export interface Work {
  tree: Tree;
  contents: Map<string, Buffer>;
}

const maxChangedFiles = 20_000;

export async function readWork(
  git: Git,
  site: Site,
  setup: SetupMark,
  skeleton: string,
): Promise<Work> {
  const paths = await listCounted(git, site, setup, skeleton);
  const tree = new Map<RawPath, Entry>();
  for (const [path, laid] of site.start) {
    const deletedBySetup = setup.changed.has(path) && !setup.changed.get(path);
    if (laid.mode === modes.submodule || deletedBySetup) tree.set(path, laid);
  }
  const written: DiskFile[] = [];
  await forEachFile(paths, async (path) => {
    const file = describeFile(site.folder, path);
    const kept = await findKept(site, setup, file);
    if (kept) tree.set(path, kept);
    else written.push(file);
  });
  refuseIfTooLarge(written);
  const contents = new Map<string, Buffer>();
  await forEachFile(written, (file) => {
    const content = readContent(site.folder, file);
    const id = blobId(site.format, content);
    contents.set(id, content);
    tree.set(file.path, { mode: file.mode, id, sizeBytes: content.length });
  });
  return { tree, contents };
}

/** Every tracked file that is still there, and the new ones that are the agent's and not ignored. */
async function listCounted(
  git: Git,
  site: Site,
  setup: SetupMark,
  skeleton: string,
): Promise<RawPath[]> {
  const { files, repositories } = await scan(site);
  const fresh = [...files, ...repositories].filter(
    (path) => !site.tracked.has(path) && !setup.created.has(path),
  );
  const ignored = await findIgnored(git, { folder: site.folder, files }, fresh, skeleton);
  const added = fresh.filter((path) => !ignored.has(path));
  const nested = added.find((path) => !files.has(path));
  if (nested) {
    throw new Refusal(
      `${quoted(nested)} makes a nested git repository, which an Artifact cannot hold. ` +
        'Remove that .git, or the whole folder.',
    );
  }
  refuseIfTooMany(added.length);
  return [...[...files].filter((path) => site.tracked.has(path)), ...added];
}

/** The file's entry, if its content is as it was laid or as setup left it. */
async function findKept(site: Site, setup: SetupMark, file: DiskFile): Promise<Entry | undefined> {
  const laid = site.start.get(file.path);
  const afterSetup = setup.changed.get(file.path);
  // Another size settles it, so a file that has grown to gigabytes is never read.
  if (!laid || ![laid.sizeBytes, afterSetup?.sizeBytes].includes(file.sizeBytes)) return undefined;
  const id = await hashFile(site, file);
  if (id === afterSetup?.id && file.mode === afterSetup.mode) return laid;
  return id === laid.id ? { ...laid, mode: file.mode } : undefined;
}

function refuseIfTooMany(count: number): void {
  if (count <= maxChangedFiles) return;
  throw new Refusal(
    `${count} files were written, over the limit of ${maxChangedFiles}. ` +
      'Remove the generated ones, or add them to .gitignore.',
  );
}

export function refuseIfTooLarge(files: { path: RawPath; sizeBytes: number }[]): void {
  refuseIfTooMany(files.length);
  const totalBytes = files.reduce((sum, file) => sum + file.sizeBytes, 0);
  if (totalBytes <= limits.artifactBytes) return;
  const largest = files.reduce((a, b) => (b.sizeBytes > a.sizeBytes ? b : a));
  const megabytes = (bytes: number): string => `${Math.ceil(bytes / 1024 / 1024)} MB`;
  throw new Refusal(
    `The changed files hold ${megabytes(totalBytes)}, over the limit of ` +
      `${megabytes(limits.artifactBytes)}. The largest is ${quoted(largest.path)}. ` +
      'Remove the generated ones, or add them to .gitignore.',
  );
}
