import { link, mkdir, open, readdir, rename, rm, rmdir, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { codeOf, statOrNull } from '../../workspaces/folders';
import { foldersAbove } from '../../workspaces/raw-path';
import type { Content } from './changes';
import { withCrlf } from './line-endings';
import { draftOf, type Finding, type Target } from './survey';

/** Makes the pending changes. Each file changes at once, so doing this again completes it. */
export async function carryOut(target: Target, findings: Finding[]): Promise<void> {
  const pending = findings.filter(({ state }) => state === 'pending');
  try {
    // Deletions come first, since a file may give way to a folder, or a folder to a file.
    for (const { change } of pending) if (!change.to) await remove(target.root, change.path);
    for (const found of pending) if (found.change.to) await write(target, found, found.change.to);
  } catch (error) {
    if (!codeOf(error)) throw error;
    throw new CountersignError(
      'refused',
      `The files in ${target.root} could not all be changed: ${messageOf(error)}. ` +
        "Check the free space there, and that the service's user may write.",
    );
  }
}

async function remove(root: string, path: string): Promise<void> {
  await rm(join(root, path), { force: true });
  for (const folder of foldersAbove(path).reverse()) {
    // As git does, take away a folder that this has emptied. One that holds anything refuses.
    await rmdir(join(root, folder)).catch(() => undefined);
  }
}

async function write(target: Target, found: Finding, content: Content): Promise<void> {
  const { path, from } = found.change;
  const place = join(target.root, path);
  const draft = join(target.root, draftOf(path));
  await makeFolders(target.root, path);
  if ((await statOrNull(place))?.isDirectory()) await removeEmptyFolders(place);
  await rm(draft, { force: true });
  if (content.kind === 'symlink') await symlink(content.bytes, draft);
  else await writeDraft(draft, content, found, target);
  if (from || content.kind === 'symlink') return rename(draft, place);
  try {
    // Unlike a rename, a link fails on a file that has appeared since the survey.
    await link(draft, place);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw error;
    await rename(draft, place);
  } finally {
    await rm(draft, { force: true });
  }
}

async function writeDraft(
  draft: string,
  content: Content,
  { change, permissions, crlf }: Finding,
  target: Target,
): Promise<void> {
  const executable = content.kind === 'executable';
  const hadLines = crlf !== undefined && change.from?.bytes.includes('\n');
  const wantsCrlf = hadLines ? crlf : target.lineEndings === 'crlf';
  const handle = await open(draft, 'wx', executable ? 0o777 : 0o666);
  try {
    await handle.writeFile(wantsCrlf ? withCrlf(content.bytes) : content.bytes);
    if (permissions === undefined) return;
    const changed = executable ? permissions | ((permissions & 0o444) >> 2) : permissions & 0o666;
    await handle.chmod(content.kind === change.from?.kind ? permissions : changed);
  } finally {
    await handle.close();
  }
}

/** One at a time, since a symlink just written may stand for a folder spelled in another case. */
async function makeFolders(root: string, path: string): Promise<void> {
  await mkdir(root, { recursive: true });
  for (const folder of foldersAbove(path)) {
    if (!(await statOrNull(join(root, folder)))?.isDirectory()) await mkdir(join(root, folder));
  }
}

async function removeEmptyFolders(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await removeEmptyFolders(join(folder, entry.name));
  }
  await rmdir(folder);
}
