import { homedir, tmpdir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Home } from '../service/home';
import { isFolder, isWithin, trace } from './host-paths';

/** What sandboxes need to know of this machine. */
export interface Host {
  env: NodeJS.ProcessEnv;
  userHome: string;
  dataFolder: string;
  /** Never shown whole, though a toolchain or a mount inside one may be. */
  privateFolders: string[];
  /** The folders of the PATH inside. */
  path: string[];
}

export function describeHost(home: Home, env: NodeJS.ProcessEnv): Host {
  const userHome = trace(resolve(env.HOME || homedir())).real;
  const dataFolder = trace(home.root).real;
  const privateFolders = [userHome, homedir(), '/tmp', tmpdir()].map((path) => trace(path).real);
  const isShowable = (folder: string): boolean => {
    const { real } = trace(folder);
    return !isWithin(real, dataFolder) && !privateFolders.some((own) => isWithin(own, real));
  };
  const listed = (env.PATH ?? '')
    .split(':')
    .filter(isAbsolute)
    .map((folder) => resolve(folder));
  // Most agent programs start with `env node`, so the Node that runs us is the last resort.
  const path = [
    ...withoutProjectFolders(listed, env),
    '/usr/bin',
    '/bin',
    dirname(process.execPath),
  ];
  return {
    env,
    userHome,
    dataFolder,
    privateFolders,
    path: [...new Set(path)].filter((folder) => isFolder(folder) && isShowable(folder)),
  };
}

/**
 * `npm run` and `npx` put the `node_modules/.bin` of the working folder, and of each folder above
 * it, in front of a `node-gyp-bin`. A check that found its tools there would pass by accident.
 */
function withoutProjectFolders(path: string[], env: NodeJS.ProcessEnv): string[] {
  const added = new Set(path.filter((folder) => folder.endsWith('/node-gyp-bin')));
  const projects = [env.INIT_CWD, env.npm_config_local_prefix];
  for (const [index, folder] of [...path.entries()].reverse()) {
    if (!folder.endsWith('/node_modules/.bin')) continue;
    const project = dirname(dirname(folder));
    const next = path[index + 1] ?? '';
    const leadsOn =
      next.endsWith('/node-gyp-bin') || next === join(project, '../node_modules/.bin');
    const isCurrent = projects.some((current) => current && isWithin(current, project));
    if ((leadsOn && added.has(next)) || isCurrent || project.includes('/_npx/')) added.add(folder);
  }
  return path.filter((folder) => !added.has(folder));
}
