// What a fresh clone needs before anything else can run, so this imports only Node's own modules.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { updateDist } from './update-dist.mjs';

export const root = fileURLToPath(new URL('..', import.meta.url));
export const allParts = ['programs', 'workflows', 'console', 'notices'];

const quietTools = {
  NEXT_TELEMETRY_DISABLED: '1',
  TURBO_TELEMETRY_DISABLED: '1',
  TURBO_NO_UPDATE_NOTIFIER: '1',
  DO_NOT_TRACK: '1',
  CHECKPOINT_DISABLE: '1',
};

/** Runs a program in the checkout, passes signals on to it, and resolves to its exit code. */
export function run(program, args, { env = {}, stdout = 'inherit' } = {}) {
  const PATH = [join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
  const child = spawn(program, args, {
    cwd: root,
    env: { ...process.env, ...quietTools, PATH, ...env },
    stdio: ['inherit', stdout, 'inherit'],
  });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forward = (signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.once('error', reject).once('exit', (code, signal) => {
      for (const name of signals) process.off(name, forward);
      resolve(code ?? 128 + constants.signals[signal]);
    });
  });
}

/** A step of set-up. It prints to standard error, and the script ends if it fails. */
export async function step(program, args) {
  const exitCode = await run(program, args, { stdout: process.stderr });
  if (exitCode !== 0) process.exit(exitCode);
}

/** Whether node_modules holds what the lockfile names, by npm's own record of the last install. */
function isInstalled() {
  const record = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const packagesIn = (path) => JSON.parse(readFileSync(path, 'utf8')).packages;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).every(
    ([path, { version, optional }]) =>
      path === '' || (path in installed ? installed[path].version === version : optional),
  );
}

export async function install() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    console.error(`Countersign needs Node 20.19 or later, and this is ${process.versions.node}.`);
    process.exit(1);
  }
  if (isInstalled()) return;
  console.error('Installing packages…');
  // Under `npm pack --dry-run` or `npm install --global`, npm hands those settings down.
  await step('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-dry-run', '--no-global']);
}

/** Turbo builds each part into .build/, or restores it from its cache. Then dist/ follows. */
export async function build(parts = allParts, { keepsOldFiles = true } = {}) {
  console.error(`Building ${parts.join(', ')}…`);
  const folders = parts.map((part) => join(root, '.build', part));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
  const tasks = parts.map((part) => `bundle:${part}`);
  const options = ['--output-logs=errors-only', '--continue=dependencies-successful'];
  const exitCode = await run('turbo', ['run', ...tasks, ...options], { stdout: process.stderr });
  updateDist(folders.filter(existsSync), join(root, 'dist'), {
    isComplete: exitCode === 0 && parts.length === allParts.length,
    keepsOldFiles,
  });
  if (exitCode !== 0) process.exit(exitCode);
}
