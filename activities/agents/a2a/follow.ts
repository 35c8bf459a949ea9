import { setTimeout as sleep } from 'node:timers/promises';
import { type Task, TaskState, type TaskStatus } from '@a2a-js/sdk';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { withTimeLimit } from '../../work/time-limit';
import type { Remote } from './connect';
import { wordsOf } from './parts';
import { failureOf, getTask, questionIdOf } from './tasks';

interface Following {
  task: string;
  answered?: string;
  signal: AbortSignal;
  onLine(line: string): void;
}

const underWay = [
  TaskState.TASK_STATE_UNSPECIFIED,
  TaskState.TASK_STATE_SUBMITTED,
  TaskState.TASK_STATE_WORKING,
];
const firstWaitMs = 50;
const longestWaitMs = 3000;
// A connection can die without a word, so none is trusted for longer.
const callTimeoutMs = 60_000;
const longestOutageMs = 120_000;

/** Waits until the task has ended or asks something. A stream only says when to look again. */
export async function follow(remote: Remote, following: Following): Promise<Task> {
  const { task: id, answered, signal, onLine } = following;
  let lastLine = '';
  const staleUntilMs = Date.now() + callTimeoutMs;
  function tell(status: TaskStatus | undefined): void {
    const line = isUnderWay(status) ? wordsOf(status?.message?.parts ?? []) : '';
    if (line && line !== lastLine) onLine(line);
    lastLine = line || lastLine;
  }
  for (let waitMs = firstWaitMs; ; waitMs = Math.min(waitMs * 2, longestWaitMs)) {
    const task = await despiteOutage(signal, (soon) => getTask(remote, id, soon));
    const isStale =
      task.status?.state === TaskState.TASK_STATE_INPUT_REQUIRED &&
      questionIdOf(task) === answered &&
      Date.now() < staleUntilMs;
    if (!isUnderWay(task.status) && !isStale) return task;
    tell(task.status);
    if (remote.streams && !isStale) {
      await withTimeLimit(callTimeoutMs, signal, (soon) => listen(remote, id, soon, tell));
    }
    await sleep(waitMs, null, { signal });
  }
}

/** Tries a read again for as long as a server may take to restart. */
export async function despiteOutage<T>(
  signal: AbortSignal,
  read: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const untilMs = Date.now() + longestOutageMs;
  for (;;) {
    try {
      return (await withTimeLimit(callTimeoutMs, signal, read)).result;
    } catch (error) {
      const failure = error instanceof CountersignError ? error : failureOf(error);
      if (failure.code !== 'unavailable' || Date.now() >= untilMs) throw failure;
      await sleep(1000, null, { signal });
    }
  }
}

async function listen(
  { client }: Remote,
  id: string,
  signal: AbortSignal,
  tell: (status: TaskStatus | undefined) => void,
): Promise<void> {
  try {
    for await (const { payload } of client.resubscribeTask({ tenant: '', id }, { signal })) {
      if (payload?.$case !== 'task' && payload?.$case !== 'statusUpdate') continue;
      if (!isUnderWay(payload.value.status)) return;
      tell(payload.value.status);
    }
  } catch {
    // The task ended first, or the stream broke. The next look at the task tells which.
  }
}

function isUnderWay(status: TaskStatus | undefined): boolean {
  return status === undefined || underWay.includes(status.state);
}
