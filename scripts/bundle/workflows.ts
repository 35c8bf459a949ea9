// Bundling workflows takes seconds, which the worker would otherwise spend at every start.
import { mkdir, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';

const { code } = await bundleWorkflowCode({
  workflowsPath: resolve('workflows/workflows.ts'),
  logger: new DefaultLogger('WARN'),
});
await mkdir('.build/workflows', { recursive: true });
await writeFile('.build/workflows/workflows.js', code);
