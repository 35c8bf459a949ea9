import { mkdir } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cacheFolder } from '@countersign/cli/service/programs/cache';
import { execa } from 'execa';
import { writeFiles } from '../harness/repository';

export const checkout = dirname(dirname(fileURLToPath(new URL('.', import.meta.url))));
export const isRoot = process.getuid() === 0;
const nobody = 65534;

export type Account = Awaited<ReturnType<typeof accountAt>>;

/** How this machine reaches its registry. Nothing else of the test's environment is passed on. */
const networkSettings = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|(https?|no)_proxy)$/i;

const npmSetting = async (name: string) => (await execa('npm', ['config', 'get', name])).stdout;

/** A user with a new, empty HOME. Root acts as user 65534 to be an ordinary one. */
export async function accountAt(home: string, who: 'root' | 'an ordinary user') {
  const ids = isRoot && who !== 'root' ? { uid: nobody, gid: nobody } : undefined;
  const env = {
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => networkSettings.test(name)),
    ),
    HOME: home,
    PATH: process.env.PATH.split(delimiter)
      .filter((folder) => !folder.includes('node_modules'))
      .join(delimiter),
    // The programs that this run has fetched, so that Temporal is not fetched four times.
    COUNTERSIGN_CACHE: cacheFolder(),
    DO_NOT_TRACK: '1',
    npm_config_registry: await npmSetting('registry'),
    npm_config_cache: ids ? join(home, '.npm') : await npmSetting('cache'),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
  };
  const runIn = (cwd: string) => execa({ cwd, env, extendEnv: false, stdin: 'ignore', ...ids });

  async function own(folder: string) {
    if (ids) await execa('chown', ['-R', `${nobody}:${nobody}`, folder]);
  }

  async function folder(name: string, files: Record<string, string> = {}) {
    const path = join(home, name);
    await mkdir(path);
    await writeFiles(path, files);
    await own(path);
    return path;
  }

  async function commitAll(path: string) {
    await own(path);
    const run = runIn(path);
    await run`git init --quiet --initial-branch=main`;
    await run`git add --all`;
    await run`git -c user.name=Test -c user.email=test@example.com commit --quiet --message Start`;
    return path;
  }

  await mkdir(home);
  await own(home);
  return { home, uid: ids?.uid ?? process.getuid(), runIn, folder, commitAll };
}
