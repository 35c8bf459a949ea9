// A command agent that costs nothing: it installs the latest version of each outdated dependency.
import { execFileSync, spawnSync } from 'node:child_process';

// `npm outdated` exits with 1 when it finds something, so its answer is read and not its status.
const { stdout } = spawnSync('npm', ['outdated', '--json'], { encoding: 'utf8' });
const found = JSON.parse(stdout);
if (found.error?.code) throw new Error(`npm outdated failed: ${found.error.summary}`);

const outdated = Object.entries(found);
const wanted = outdated.map(([name, { latest }]) => `${name}@${latest}`);
if (wanted.length > 0) {
  execFileSync('npm', ['install', '--no-audit', '--no-fund', ...wanted], { stdio: [0, 2, 2] });
}
const updates = outdated.map(([name, { current, latest }]) => `${name} ${current} to ${latest}`);
const summary = updates.length > 0 ? `Updated ${updates.join(', ')}.` : 'All are up to date.';
console.log(JSON.stringify({ summary }));
