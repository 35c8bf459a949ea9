import { CountersignError } from '@countersign/workflows/protocol/errors';
import { takeErrands } from '../../service/errands';
import type { ServerDependencies } from './connect';
import { type Finding, Inspection } from './inspections';

/** A worker's chore: takes up what `askWorker` left. A slow server holds up no other. */
export function createInspector(dependencies: ServerDependencies): () => Promise<void> {
  return takeErrands(dependencies, 'pack', (request) => find(dependencies, request));
}

async function find(dependencies: ServerDependencies, request: unknown): Promise<Finding> {
  try {
    const { inspectPack } = await import('./inspect-pack');
    return { pinned: await inspectPack(dependencies, Inspection.parse(request)) };
  } catch (err) {
    if (err instanceof CountersignError) {
      return { code: err.code === 'invalid' ? 'invalid' : 'refused', message: err.message };
    }
    dependencies.log.error({ err }, 'could not inspect a pack');
    const message =
      "Nothing was changed. The pack could not be checked. The worker's log says why.";
    return { code: 'unavailable', message };
  }
}
