// Installs the real agent programs that these tests drive: node test/agents/install.mjs [--all]
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const all = process.argv.includes('--all') || process.env.COUNTERSIGN_TEST_AGENTS === 'all';

install('usual', 'opencode and Gemini CLI (about 300 MB)', placeOpencode);
if (all) install('more', 'Claude, Codex, Qwen and Copilot (about 1.2 GB)');

function install(name, description, finish = () => {}) {
  const folder = fileURLToPath(new URL(name, import.meta.url));
  const stamp = join(folder, 'node_modules/.installed');
  const wanted = createHash('sha256')
    .update(readFileSync(join(folder, 'package-lock.json')))
    .update(`${process.platform} ${process.arch}`)
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;

  console.error(`Installing ${description} for the tests.`);
  const options = [
    '--prefix',
    folder,
    '--ignore-scripts',
    '--include=optional',
    '--loglevel=error',
  ];
  rmSync(join(folder, 'node_modules'), { recursive: true, force: true });
  // This keeps to the lockfile too. `npm ci` refuses one that lacks some platform's optional build.
  execFileSync('npm', ['install', '--no-save', ...options], {
    cwd: folder,
    stdio: ['ignore', 2, 2],
  });
  finish(join(folder, 'node_modules'));
  writeFileSync(stamp, wanted);
}

/** Does what its install script would, and drops the build that this processor does not need. */
function placeOpencode(packages) {
  const base = `opencode-${process.platform}-${process.arch}`;
  const builds = readdirSync(packages).filter((name) => name.startsWith(base));
  const hasAvx2 =
    existsSync('/proc/cpuinfo') && /\bavx2\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));
  const build = !hasAvx2 && builds.includes(`${base}-baseline`) ? `${base}-baseline` : base;
  const program = join(packages, 'opencode-ai/bin/opencode.exe');
  rmSync(program);
  linkSync(join(packages, build, 'bin/opencode'), program);
  for (const name of builds) rmSync(join(packages, name), { recursive: true });
}
