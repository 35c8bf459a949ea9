import { mkdir, writeFile } from 'node:fs/promises';
import { complaintOf, type Git } from './git';
import { modes } from './objects';
import { foldersAbove, joinRecords, onDisk, type RawPath, splitRecords } from './raw-path';
import { describeFile, readContent } from './scan';

const maxIgnoreFileBytes = 1024 * 1024;

/**
 * Which of `paths` the checkout's `.gitignore` files leave out. Git is shown copies of those files
 * in the empty folder `skeleton`, and never the checkout, where a FIFO of that name would hang it.
 */
export async function findIgnored(
  git: Git,
  checkout: { folder: string; files: ReadonlySet<RawPath> },
  paths: RawPath[],
  skeleton: string,
): Promise<Set<RawPath>> {
  if (paths.length === 0) return new Set();
  await mkdir(skeleton);
  for (const folder of new Set(['', ...paths.flatMap(foldersAbove)])) {
    const path = folder ? `${folder}/.gitignore` : '.gitignore';
    if (!checkout.files.has(path)) continue;
    const file = describeFile(checkout.folder, path);
    if (file.mode === modes.symlink || file.sizeBytes > maxIgnoreFileBytes) continue;
    await mkdir(onDisk(skeleton, folder), { recursive: true });
    await writeFile(onDisk(skeleton, path), readContent(checkout.folder, file));
  }
  const result = await git.in(skeleton).attempt(['check-ignore', '--no-index', '-z', '--stdin'], {
    env: { GIT_WORK_TREE: skeleton },
    // The ./ keeps a name that starts with a colon from being read as an instruction.
    input: joinRecords(paths.map((path) => `./${path}`)),
  });
  const noneIgnored = result.exitCode === 1;
  if (!result.ok && !noneIgnored) throw new Error(`git check-ignore: ${complaintOf(result)}`);
  return new Set(splitRecords(result.stdout).map((path) => path.slice(2)));
}
