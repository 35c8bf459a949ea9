import { fileURLToPath } from 'node:url';
import type { Log } from '@countersign/activities/service/log';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { turnsQueueOf } from '@countersign/workflows/run/names';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import type { Queues } from './queues';
import type { Settings } from './settings';

// Our own adapter has logged a failure already, and most queues are meant to have no workflows.
const noNews = /^(Activity failed$|No workflows registered)/;

/** Sends Temporal's own log through ours, and so through the scrubber. Call it before connecting. */
export function installRuntime(log: Log): void {
  Runtime.install({
    logger: new DefaultLogger('WARN', ({ message, meta, level }) => {
      if (!noNews.test(message)) log[level === 'ERROR' ? 'error' : 'warn'](meta ?? {}, message);
    }),
    telemetryOptions: { logging: { filter: { core: 'ERROR', other: 'ERROR' }, forward: {} } },
    shutdownSignals: [],
  });
}

/** A wrong certificate, key or namespace is found here, and not by a poll that fails for ever. */
export async function connectToTemporal({
  temporal,
  namespace,
}: Settings): Promise<NativeConnection> {
  try {
    const connection = await NativeConnection.connect(temporal);
    await connection.workflowService.describeNamespace({ namespace });
    return connection;
  } catch (error) {
    throw new CountersignError(
      'unavailable',
      `Cannot use the namespace "${namespace}" of Temporal at ${temporal.address} (${messageOf(error)}). ` +
        'Check TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and the TEMPORAL_TLS variables.',
    );
  }
}

export function createWorkers(
  connection: NativeConnection,
  { namespace, turnSlots, shutdownGraceMs }: Settings,
  queues: Queues,
  activities: object,
): Promise<Worker[]> {
  const options = {
    connection,
    namespace,
    activities,
    // A cancel reaches an activity only in the answer to a heartbeat.
    maxHeartbeatThrottleInterval: '1s',
    // Turns that outlast it are ended, and start again elsewhere.
    shutdownGraceTime: shutdownGraceMs,
    maxConcurrentActivityTaskExecutions: 40,
    maxConcurrentActivityTaskPolls: 4,
  } as const;
  return Promise.all([
    Worker.create({
      ...options,
      taskQueue: queues.shared,
      workflowBundle: { codePath: fileURLToPath(new URL('workflows.js', import.meta.url)) },
      // How long a dead worker's workflows wait for it before another picks them up.
      stickyQueueScheduleToStartTimeout: '2s',
      maxCachedWorkflows: 200,
    }),
    ...[queues.anyHost, queues.host].flatMap((queue) => [
      Worker.create({ ...options, taskQueue: queue }),
      Worker.create({
        ...options,
        taskQueue: turnsQueueOf(queue),
        maxConcurrentActivityTaskExecutions: turnSlots,
        maxConcurrentActivityTaskPolls: 1,
      }),
    ]),
  ]);
}
