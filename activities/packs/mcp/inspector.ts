import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { ServerDependencies } from './connect';
import { type Finding, Inspection, longestInspectionMs } from './inspections';

const mostAtOnce = 4;

/** A worker's chore: takes up what `askWorker` left. A slow server holds up no other. */
export function createInspector(dependencies: ServerDependencies): () => Promise<void> {
  const { db, log } = dependencies;
  let running = 0;

  async function answer(id: string, request: string): Promise<void> {
    const finding = await find(dependencies, request);
    await db.packInspection.updateMany({
      where: { id },
      data: { answer: JSON.stringify(finding) },
    });
  }

  return async () => {
    const select = { id: true, createdAt: true, claimedAt: true };
    for (const row of await db.packInspection.findMany({ select, orderBy: { createdAt: 'asc' } })) {
      const { id } = row;
      if (Date.now() - row.createdAt.getTime() > longestInspectionMs) {
        await db.packInspection.deleteMany({ where: { id } });
      }
      if (row.claimedAt || running >= mostAtOnce) continue;
      const claim = { where: { id, claimedAt: null }, data: { claimedAt: new Date() } };
      const [claimed] = await db.packInspection.updateManyAndReturn(claim);
      if (!claimed) continue;
      running++;
      void answer(id, claimed.request)
        .catch((err) => log.warn({ err }, 'could not answer an apply'))
        .finally(() => running--);
    }
  };
}

async function find(dependencies: ServerDependencies, request: string): Promise<Finding> {
  try {
    const { inspectPack } = await import('./inspect-pack');
    return { pinned: await inspectPack(dependencies, Inspection.parse(JSON.parse(request))) };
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
