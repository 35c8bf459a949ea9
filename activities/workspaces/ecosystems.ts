import { nameOf } from './raw-path';

// What the package managers of the common ecosystems read and write.

const dependencyFolders = new Set([
  ...['node_modules', 'bower_components', '.pnpm-store', '.venv', '__pypackages__', '.eggs'],
  ...['.tox', '.nox'],
]);

const cacheFolders = new Set([
  ...['__pycache__', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.hypothesis', '.gradle'],
  ...['.turbo', '.parcel-cache', '.nyc_output'],
]);

const lockfiles = new Set([
  ...['package-lock.json', 'npm-shrinkwrap.json', 'yarn.lock', 'pnpm-lock.yaml', 'bun.lock'],
  ...['bun.lockb', 'deno.lock', 'poetry.lock', 'uv.lock', 'pdm.lock', 'Pipfile.lock', 'Cargo.lock'],
  ...['go.sum', 'go.work.sum', 'Gemfile.lock', 'composer.lock', 'mix.lock', 'pubspec.lock'],
  ...['gradle.lockfile', 'packages.lock.json', 'Package.resolved', 'Podfile.lock', 'pixi.lock'],
]);

const manifests = new Set([
  ...['package.json', '.npmrc', '.yarnrc', '.yarnrc.yml', 'pnpm-workspace.yaml', '.pnpmfile.cjs'],
  ...['bunfig.toml', 'deno.json', 'deno.jsonc', '.nvmrc', '.node-version', '.tool-versions'],
  ...['pyproject.toml', 'setup.py', 'setup.cfg', 'Pipfile', 'environment.yml', '.python-version'],
  ...['Cargo.toml', 'rust-toolchain', 'rust-toolchain.toml', 'go.mod', 'go.work', 'Gemfile'],
  ...['composer.json', 'pom.xml', 'gradle.properties', 'libs.versions.toml', 'build.sbt'],
  ...['mix.exs', 'pubspec.yaml', 'Package.swift', 'Podfile', 'Directory.Packages.props'],
  ...['pixi.toml', 'Makefile', 'justfile'],
]);

const manifestPattern =
  /(?:^|\/)(?:(?:requirements|patches)\/[^/]+|[^/]*(?:requirements|constraints)[^/]*\.(?:txt|in))$|\.(?:gemspec|[cf]sproj|cabal|gradle|gradle\.kts)$/;

export function isDependencyFolder(path: string): boolean {
  return dependencyFolders.has(nameOf(path)) || path.endsWith('.egg-info');
}

export function isCacheFolder(path: string): boolean {
  return cacheFolders.has(nameOf(path));
}

export function isLockfile(path: string): boolean {
  return lockfiles.has(nameOf(path));
}

export function isManifest(path: string): boolean {
  return manifests.has(nameOf(path)) || manifestPattern.test(path);
}

/** Marks a Python environment, whatever its folder is called. */
export const pythonEnvironmentFile = 'pyvenv.cfg';
