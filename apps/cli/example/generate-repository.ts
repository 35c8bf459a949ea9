import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { statOrNull, withTemporaryFolder } from '@countersign/activities/workspaces/folders';
import { isolatedGit } from '@countersign/activities/workspaces/git';
import { author } from '@countersign/activities/workspaces/objects';
import { accountFiles } from './project/accounts';
import { applicationFiles } from './project/application';
import { surroundingFiles } from './project/surroundings';
import { testFiles } from './project/tests';

const files = { ...surroundingFiles, ...accountFiles, ...applicationFiles, ...testFiles };

/** Makes the example's repository, whole or not at all. One that is there already is left alone. */
export async function generateRepository(folder: string): Promise<void> {
  if (await statOrNull(folder)) return;
  await withTemporaryFolder(dirname(folder), async (temporary) => {
    const draft = join(temporary, 'repository');
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await writeFile(join(draft, path), text);
    }
    const git = isolatedGit(process.env).in(draft);
    const identity = ['-c', `user.name=${author.name}`, '-c', `user.email=${author.email}`];
    await git.bytes(['init', '--quiet', '--initial-branch=main']);
    await git.bytes(['add', '--all']);
    await git.bytes([...identity, 'commit', '--quiet', '--message', 'Release 1.2.0']);
    await rename(draft, folder);
  });
}
