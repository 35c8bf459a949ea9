import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

const slow = process.env.COUNTERSIGN_TEST_SLOW ? [] : ['**/*.slow.test.ts'];
const exclude = ['**/node_modules/**', '**/.next/**', ...slow];

function project(
  name: string,
  include: string[],
  timeoutMs: number,
  isolate = false,
): TestProjectInlineConfiguration {
  return {
    test: { name, include, exclude, isolate, testTimeout: timeoutMs, hookTimeout: timeoutMs },
  };
}

const besideCode = globSync(
  '{apps,workflows,activities,prisma,examples,scripts,test/compatibility,test/manual}/**/*.test.{ts,tsx}',
  {
    ignore: exclude,
  },
);

// Loading the code costs more than most files' tests do, so files share a process. One that
// replaces a module or the environment cannot.
const needsOwnProcess = (file: string): boolean =>
  /vi\.(mock|stubEnv)\(/.test(readFileSync(file, 'utf8'));

export default defineConfig({
  test: {
    globalSetup: './test/harness/global-setup.ts',
    // A system test runs five processes of its own, and waits for them about a third of the time.
    maxWorkers: 3,
    teardownTimeout: 30_000,
    projects: [
      project(
        'unit',
        besideCode.filter((file) => !needsOwnProcess(file)),
        60_000,
      ),
      project('isolated', besideCode.filter(needsOwnProcess), 60_000, true),
      project('system', ['test/system/**/*.test.ts'], 180_000),
      project('browser', ['test/browser/**/*.test.ts'], 180_000),
      project('agents', ['test/agents/*.test.ts'], 300_000),
      project('fuzz', ['test/fuzz/*.test.ts'], 3_600_000),
      project('package', ['test/package/*.test.ts'], 1_800_000),
    ],
  },
});
