import { nowMs, type Row } from '../timing';
import { processorMsOf } from './footprint';
import type { Scene } from './scene';

const [GOALS, AT_ONCE] = [60, 4];

/** What one Goal costs each part, for sizing. */
export async function measureCosts({ service, db, bare, timeGoal }: Scene): Promise<Row[]> {
  const { supervisor: _, ...children } = service.pids();
  const read = async () => ({
    atMs: nowMs(),
    processorMs: Object.values(children).map(processorMsOf),
    bytes: Number((await db.$queryRaw`SELECT pg_database_size(current_database()) AS n`)[0].n),
  });
  const run = (count: number) =>
    Promise.all(
      Array.from({ length: AT_ONCE }, async () => {
        for (let done = 0; done < count / AT_ONCE; done += 1) await timeGoal();
      }),
    );
  await run(2 * AT_ONCE);
  const before = await read();
  await run(GOALS);
  const after = await read();
  const last = await db.goal.findFirst({ orderBy: { submittedAt: 'desc' } });
  const { historyLength, historySize } = await bare.client.workflow.getHandle(last.id).describe();
  return [
    {
      what: 'Goals a minute, four at once',
      unit: '',
      ours: (GOALS * 60_000) / (after.atMs - before.atMs),
    },
    ...Object.keys(children).map((name, index) => ({
      what: `Processor time a Goal: ${name}`,
      unit: 'ms',
      ours: (after.processorMs[index] - before.processorMs[index]) / GOALS,
    })),
    {
      what: 'Database growth a Goal',
      unit: 'kB',
      ours: (after.bytes - before.bytes) / GOALS / 1000,
    },
    { what: "A Goal's history in Temporal", unit: 'kB', ours: historySize / 1000 },
    { what: '  its events', unit: '', ours: historyLength },
  ];
}
