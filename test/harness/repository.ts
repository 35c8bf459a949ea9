import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';

export interface Repository {
  path: string;
  /** What git printed, without the last newline. */
  git(...args: string[]): Promise<string>;
  write(files: Record<string, string>): Promise<void>;
  /** Commits everything, and answers the commit's id. */
  commit(message: string): Promise<string>;
  remove(): Promise<void>;
}

/** A real repository in a temporary folder, on `main`, with `files` as its one commit. */
export async function makeRepository(files: Record<string, string>): Promise<Repository> {
  const path = await realpath(await mkdtemp(join(tmpdir(), 'countersign-repository-')));
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const settings = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'gc.auto=0'];

  async function git(...args: string[]): Promise<string> {
    return (await execa('git', [...settings, ...args], { cwd: path, env, extendEnv: false }))
      .stdout;
  }

  async function commit(message: string): Promise<string> {
    await git('add', '--all');
    await git('commit', '--quiet', '--allow-empty', '--message', message);
    return git('rev-parse', 'HEAD');
  }

  await git('init', '--quiet', '--initial-branch=main');
  await writeFiles(path, files);
  await commit('Start');
  return {
    path,
    git,
    commit,
    write: (more) => writeFiles(path, more),
    remove: () => rm(path, { recursive: true, force: true }),
  };
}

export async function writeFiles(folder: string, files: Record<string, string>): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}
