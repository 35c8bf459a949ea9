import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build, install, run, step } from './set-up.mjs';

/** A file that fails outside any test, such as at an import, counts as one failure. */
function summarize({ testResults }) {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const file of testResults) {
    const statuses = file.assertionResults.map(({ status }) => status);
    if (file.status === 'failed' && !statuses.includes('failed')) statuses.push('failed');
    for (const status of statuses) counts[status in counts ? status : 'skipped'] += 1;
  }
  return counts;
}

const words = process.argv.slice(2);
const allAgents = words[0] === '--all-agents';
const slowToo = words[0] === '--slow-too';

await install();
await build();
await step(process.execPath, ['test/agents/install.mjs', ...(allAgents ? ['--all'] : [])]);

const folder = mkdtempSync(join(tmpdir(), 'countersign-report-'));
const report = join(folder, 'report.json');
const reporters = ['--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
const selection = allAgents
  ? ['--project=agents', ...words.slice(1)]
  : words.slice(slowToo ? 1 : 0);
const env = {
  ...(allAgents && { COUNTERSIGN_TEST_AGENTS: 'all' }),
  ...((allAgents || slowToo) && { COUNTERSIGN_TEST_SLOW: '1' }),
};
process.exitCode = await run('vitest', ['run', ...reporters, ...selection], { env });

const { passed, failed, skipped } = summarize(
  existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')) : { testResults: [] },
);
rmSync(folder, { recursive: true });
// So does a run that fails outside any file: in its set-up, or by an unhandled error.
const failures = process.exitCode === 0 ? failed : Math.max(failed, 1);
console.log(`${passed} passed, ${failures} failed, ${skipped} skipped`);
