import { accessSync, constants, existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import { execa } from 'execa';
import { readBytes } from '../files/read-bytes';
import { isFile } from '../files/resolve-paths';

/** How a repository is installed and tested. */
export interface Project {
  setup?: string;
  checks: string[];
  /** What setup must reach. */
  hosts: string[];
  /** What could not be learned, and what to add. */
  advice: string[];
}

/** Looks at a repository and asks its tools, without installing or changing anything. */
export interface Probe {
  env: NodeJS.ProcessEnv;
  has(name: string): boolean;
  /** Empty if it cannot be read. */
  read(name: string): Promise<string>;
  /** What a program prints; empty if it fails or is not there. */
  ask(program: string, ...words: string[]): Promise<string>;
}

const largestFileBytes = 32 * 1024 * 1024;
const askTimeoutMs = 20_000;

// Only a question is asked: no tool may fetch itself, run the repository's copy of itself, or call home.
const quiet = {
  COREPACK_ENABLE_NETWORK: '0',
  COREPACK_ENABLE_AUTO_PIN: '0',
  YARN_IGNORE_PATH: '1',
  YARN_ENABLE_TELEMETRY: '0',
  GOTOOLCHAIN: 'local',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  npm_config_update_notifier: 'false',
  npm_config_ignore_pnpmfile: 'true',
  npm_config_manage_package_manager_versions: 'false',
  COLUMNS: '500',
};

export function probeAt(root: string, env: NodeJS.ProcessEnv): Probe {
  const pathOf = (name: string): string => resolve(root, name);
  return {
    env,
    has: (name) => existsSync(pathOf(name)),
    read: (name) => readBytes(pathOf(name), largestFileBytes).then(String, () => ''),
    async ask(program, ...words) {
      const { failed, stdout } = await execa(program, words, {
        // Python would import a `pip` that lies in the folder it starts in.
        cwd: program.startsWith('python') ? '/' : root,
        env: { ...env, ...quiet },
        extendEnv: false,
        stdin: 'ignore',
        timeout: askTimeoutMs,
        reject: false,
      });
      return failed ? '' : stdout.trim();
    },
  };
}

export function isOnPath(program: string, env: NodeJS.ProcessEnv): boolean {
  return (env.PATH ?? '').split(delimiter).some((folder) => {
    const path = join(folder, program);
    try {
      accessSync(path, constants.X_OK);
      return isAbsolute(path) && isFile(path);
    } catch {
      return false;
    }
  });
}
