import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Host } from './host';
import { entriesOf, isFile, isWithin, linksIn, outermostNodeModules, trace } from './host-paths';

const programFolders = new Set(['bin', 'sbin', 'shims', 'condabin']);

/**
 * What is shown beside a `bin`. It is a list of what programs need, not of what to hide, because
 * settings and credentials lie there too, under names that nobody can foresee.
 */
const installedParts = new RegExp(
  `^(${[
    'bin|sbin|lib|lib32|lib64|libexec|include|share',
    'shims|versions|version|plugins|installs|tools|\\w+env\\.d', // pyenv, rbenv, asdf, volta
    'pyvenv\\.cfg|condabin|conda-meta|ssl|compiler_compat|\\w+-conda[\\w-]+', // virtualenv, conda
    'Cellar|opt|Frameworks|boot', // Homebrew, Maven
  ].join('|')})$`,
);

const credentialFiles = ['credentials', 'credentials.toml', '.npmrc', 'etc/npmrc', '.condarc'];
const mostProgramFolders = 500;

/** The files and folders that the programs on the PATH need. */
export function toolchainPaths(host: Host): string[] {
  const paths = [...host.path, process.execPath, ...managerFolders(host).flatMap(partsOfManager)];
  return [...paths, ...installationsOf(host.path, host)];
}

/** What a program that is named by its path needs. Of a repository, only that file is shown. */
export function programPaths(program: string, host: Host): string[] {
  const folders = hopsOf(program)
    .map((hop) => dirname(hop))
    .filter((folder) => programFolders.has(basename(folder)))
    .filter((folder) => !existsSync(join(folder, '../.git')));
  return [program, ...installationsOf(folders, host)];
}

/** Known credentials beside the programs, for where their whole folder is shown, as /usr is. */
export function credentialPaths(host: Host): string[] {
  return host.path
    .flatMap((folder) => [folder, dirname(folder)])
    .flatMap((folder) => credentialFiles.map((name) => join(folder, name)))
    .filter(isFile);
}

/** Folders that a version manager looks for under HOME, by their name there. */
export function managerFolders(host: Host): { name: string; path: string }[] {
  const { env, userHome } = host;
  return [
    { name: '.rustup', program: 'rustup', moved: env.RUSTUP_HOME },
    { name: '.asdf', program: 'asdf', moved: env.ASDF_DATA_DIR },
    { name: '.tool-versions', program: 'asdf', moved: undefined },
    { name: '.volta', program: 'volta', moved: env.VOLTA_HOME },
  ]
    .filter(({ program }) => host.path.some((folder) => isFile(join(folder, program))))
    .map(({ name, moved }) => ({ name, path: moved || join(userHome, name) }))
    .filter(({ path }) => existsSync(path));
}

function partsOfManager({ name, path }: { name: string; path: string }): string[] {
  return name === '.rustup' || isFile(path) ? [path] : partsOf(path);
}

/** Follows links out of each folder: pipx's lead to a virtualenv, and that one's to a Python. */
function installationsOf(start: string[], host: Host): string[] {
  const paths: string[] = [];
  const folders = new Set(start.map((folder) => trace(folder).real));
  for (const folder of folders) {
    paths.push(...installationAround(folder, host));
    for (const hop of linksIn(folder).filter(isFile).flatMap(hopsOf)) {
      if (isWithin(hop, '/usr')) continue;
      const packages = outermostNodeModules(hop);
      paths.push(packages ?? /^\/opt\/[^/]+/.exec(hop)?.[0] ?? hop);
      const isInstalled = !packages && programFolders.has(basename(dirname(hop)));
      if (isInstalled && folders.size < mostProgramFolders) folders.add(dirname(hop));
    }
  }
  return [...new Set(paths)];
}

function hopsOf(program: string): string[] {
  const { real, links } = trace(program);
  return [...links.map((link) => link.path).filter(isFile), real];
}

function installationAround(folder: string, host: Host): string[] {
  const packages = outermostNodeModules(folder);
  if (packages) return [packages];
  const prefix = dirname(folder);
  const isShared = host.privateFolders.some((own) => isWithin(own, prefix));
  if (isShared || !programFolders.has(basename(folder))) return [folder];
  // ~/.local/share holds the data and logins of every desktop program.
  if (basename(prefix) === '.local') return [folder, join(prefix, 'lib')];
  const isJdkOrGo = ['lib/jvm.cfg', 'pkg/tool'].some((mark) => existsSync(join(prefix, mark)));
  return isJdkOrGo ? [prefix] : partsOf(prefix);
}

function partsOf(prefix: string): string[] {
  return entriesOf(prefix).filter((path) => installedParts.test(basename(path)));
}
