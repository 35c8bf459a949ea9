import { TaskState } from '@a2a-js/sdk';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { connect } from './connect';
import type { Needs } from './remote-fetch';
import { failureOf, getTask } from './tasks';

const cancelTimeoutMs = 5000;
const over = [
  TaskState.TASK_STATE_COMPLETED,
  TaskState.TASK_STATE_FAILED,
  TaskState.TASK_STATE_CANCELED,
  TaskState.TASK_STATE_REJECTED,
];

/** Answers why the task may still be running; `null` if it is over. It never throws. */
export async function cancelTask(needs: Needs, agent: Agent, id: string): Promise<string | null> {
  const doubt = `The task ${id} of ${agent.name} could not be cancelled, and may still be running.`;
  const isOver = (state = TaskState.TASK_STATE_UNSPECIFIED): boolean => over.includes(state);
  try {
    const remote = await connect(needs, agent, AbortSignal.timeout(cancelTimeoutMs));
    const { status } = await remote.client
      .cancelTask({ tenant: '', id, metadata: undefined })
      // One that has just ended cannot be cancelled.
      .catch(() => getTask(remote, id));
    return isOver(status?.state) ? null : doubt;
  } catch (error) {
    return `${doubt} ${failureOf(error).message}`;
  }
}
