import { findGoal } from '@countersign/activities/goals/lock-goal';
import type { WhyGone } from '@countersign/activities/goals/reconcile';
import type { Database } from '@countersign/prisma/client';
import type { OutboxMessage, RunMessage } from '@countersign/workflows/protocol/outbox';
import { type RunInput, WAKE_SIGNAL, workflowIdOf } from '@countersign/workflows/run/names';
import type { RoundInput } from '@countersign/workflows/watch/activities';
import {
  type Client,
  WorkflowExecutionAlreadyStartedError,
  WorkflowNotFoundError,
} from '@temporalio/client';
import type { Queues } from './queues';

/** What the outbox and the reconciler ask of Temporal. */
export interface Runs {
  deliver(message: OutboxMessage): Promise<void>;
  whyGone: WhyGone;
}

export function createRuns(client: Client, db: Database, queues: Queues): Runs {
  async function start({ goalId, run }: RunMessage): Promise<void> {
    // The first worker to start a Goal chooses its queue, and a revert goes back to the same one.
    const { local } = await findGoal(db, goalId);
    const chosen = local ? queues.host : queues.anyHost;
    await db.goal.updateMany({ where: { id: goalId, queue: null }, data: { queue: chosen } });
    const goal = await findGoal(db, goalId);
    // Temporal forgets closed runs, so it cannot be the one to refuse a late redelivery.
    if (goal.status === 'closed' || goal.run !== run) return;
    const input: RunInput = { goalId, run, queue: goal.queue ?? chosen };
    const first = (await db.certification.count({ where: { goalId } }))
      ? 'certifyAgent'
      : 'runGoal';
    await client.workflow.start(run === 0 ? first : 'revertGoal', {
      workflowId: workflowIdOf(goalId, run),
      workflowIdReusePolicy: 'REJECT_DUPLICATE',
      taskQueue: queues.shared,
      args: [input],
    });
  }

  async function wakeChange(gateId: string): Promise<void> {
    await client.workflow.signalWithStart('awaitChange', {
      workflowId: gateId,
      taskQueue: queues.shared,
      args: [gateId],
      signal: WAKE_SIGNAL,
    });
  }

  async function startRound(roundId: string): Promise<void> {
    const input: RoundInput = { roundId, queue: queues.anyHost };
    await client.workflow.start('holdRound', {
      workflowId: roundId,
      taskQueue: queues.shared,
      args: [input],
    });
  }

  return {
    async deliver(message) {
      try {
        if (message.topic === 'start') await start(message);
        else if (message.topic === 'change') await wakeChange(message.gateId);
        else if (message.topic === 'round') await startRound(message.roundId);
        else
          await client.workflow
            .getHandle(workflowIdOf(message.goalId, message.run))
            .signal(WAKE_SIGNAL);
      } catch (error) {
        // A workflow that has yet to start needs no waking: it looks at the database first thing.
        const harmless = [WorkflowExecutionAlreadyStartedError, WorkflowNotFoundError];
        if (!harmless.some((kind) => error instanceof kind)) throw error;
      }
    },

    async whyGone({ id, run }) {
      try {
        const { name } = (await client.workflow.getHandle(workflowIdOf(id, run)).describe()).status;
        const alive = ['RUNNING', 'CONTINUED_AS_NEW', 'PAUSED'].includes(name);
        return alive ? null : `ended as ${name.toLowerCase().replace('_', ' ')}`;
      } catch (error) {
        if (error instanceof WorkflowNotFoundError) return 'is gone';
        throw error;
      }
    },
  };
}
