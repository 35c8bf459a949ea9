import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Context } from '@temporalio/activity';
import { Client } from '@temporalio/client';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { firstStartAfter, nowMs, QUIET_MS } from '../timing';

/** A plain Temporal worker, on the service's own Temporal server. */
export async function startBare(address: string) {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const steps = new EventEmitter();
  const step = async (number: number) => {
    steps.emit(`${Context.current().info.workflowExecution.workflowId}/${number}`);
  };
  const connection = await NativeConnection.connect({ address });
  const client = new Client({ connection });
  const worker = await Worker.create({
    connection,
    taskQueue: 'bare',
    workflowsPath: fileURLToPath(new URL('bare-workflow.ts', import.meta.url)),
    activities: { step },
  });
  const running = worker.run();

  async function start() {
    const workflowId = randomUUID();
    const waits = [3, 6].map((number) => once(steps, `${workflowId}/${number}`));
    const handle = await client.workflow.start('bareFlow', { workflowId, taskQueue: 'bare' });
    return { handle, waits };
  }

  return {
    client,
    /** From its start to its result, with each signal sent as soon as it is wanted. */
    async timeFlow(): Promise<number> {
      const fromMs = nowMs();
      const { handle, waits } = await start();
      for (const wait of waits) await wait.then(() => handle.signal('go'));
      await handle.result();
      return nowMs() - fromMs;
    },
    /** From sending a signal to a waiting workflow, to the start of its next activity. */
    async timeSignal(): Promise<number> {
      const { handle, waits } = await start();
      await waits[0];
      await sleep(QUIET_MS);
      const fromMs = nowMs();
      await handle.signal('go');
      await waits[1].then(() => handle.signal('go'));
      await handle.result();
      return (await firstStartAfter(handle, 'step', fromMs)) - fromMs;
    },
    async stop() {
      worker.shutdown();
      await running;
      await connection.close();
    },
  };
}
