import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { statOrNull, withTemporaryFolder } from './folders';
import { isolatedGit } from './git';
import { author } from './objects';

interface Contents {
  files: Record<string, string>;
  message: string;
  env: NodeJS.ProcessEnv;
}

/** Makes a repository of one commit, whole or not at all. One that is there already is left alone. */
export async function makeRepository(
  folder: string,
  { files, message, env }: Contents,
): Promise<void> {
  if (await statOrNull(folder)) return;
  await withTemporaryFolder(dirname(folder), async (temporary) => {
    const draft = join(temporary, 'repository');
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(draft, path)), { recursive: true });
      await writeFile(join(draft, path), text);
    }
    const git = isolatedGit(env).in(draft);
    const identity = ['-c', `user.name=${author.name}`, '-c', `user.email=${author.email}`];
    await git.bytes(['init', '--quiet', '--initial-branch=main']);
    await git.bytes(['add', '--all']);
    await git.bytes([...identity, 'commit', '--quiet', '--message', message]);
    await rename(draft, folder).catch(async (error: unknown) => {
      // Another has made it meanwhile.
      if (!(await statOrNull(folder))) throw error;
    });
  });
}
