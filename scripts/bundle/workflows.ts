// Bundling workflows takes seconds, which the worker would otherwise spend at every start.
import { mkdir, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { recordBundled, sourcesOf } from './bundled';

const workflowsPath = resolve('workflows/workflows.ts');
const { code } = await bundleWorkflowCode({
  workflowsPath,
  // Evaluated once, and shared by all workflows, so no module there may keep state of its own.
  preloadModules: [workflowsPath],
  logger: new DefaultLogger('WARN'),
});

// The source map, which Temporal reads for stack traces, is last and names this checkout's folder.
const mapStart = code.lastIndexOf('base64,') + 'base64,'.length;
const map = Buffer.from(code.slice(mapStart), 'base64')
  .toString()
  .replaceAll(`${process.cwd()}/`, './');

await mkdir('.build/workflows', { recursive: true });
await writeFile(
  '.build/workflows/workflows.js',
  code.slice(0, mapStart) + Buffer.from(map).toString('base64'),
);
await recordBundled('workflows', sourcesOf(JSON.parse(map)));
