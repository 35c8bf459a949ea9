import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';

function project(
  name: string,
  folders: string[],
  timeoutMs: number,
): TestProjectInlineConfiguration {
  return {
    test: {
      name,
      include: folders.map((folder) => `${folder}/**/*.test.{ts,tsx}`),
      exclude: ['**/node_modules/**', '**/.next/**'],
      testTimeout: timeoutMs,
      hookTimeout: timeoutMs,
    },
  };
}

export default defineConfig({
  test: {
    globalSetup: './test/harness/global-setup.ts',
    // A system test runs five processes of its own, and waits for them about a third of the time.
    maxWorkers: 3,
    teardownTimeout: 30_000,
    projects: [
      project('unit', ['{apps,workflows,activities,prisma,examples,scripts}'], 60_000),
      project('system', ['test/system'], 180_000),
      project('browser', ['test/browser'], 180_000),
      project('agents', ['test/agents'], 300_000),
    ],
  },
});
