import { ListTasksRequest, Message, Role, SendMessageRequest, type Task } from '@a2a-js/sdk';
import { A2A_ERROR_CODE, isJsonRpcError } from '@a2a-js/sdk/errors';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { Handle, Outgoing } from '../../packs/a2a/outgoing';
import { startOf } from '../excerpt';
import type { Remote } from './connect';

/** It does not wait for the work, so that the task's id is on record before the work is followed. */
export function sendMessage({ client }: Remote, message: Outgoing): Promise<Task | Message> {
  const configuration = { returnImmediately: true };
  return client.sendMessage(SendMessageRequest.fromJSON({ message, configuration }));
}

export function getTask({ client }: Remote, id: string, signal?: AbortSignal): Promise<Task> {
  return client.getTask({ tenant: '', id }, { signal });
}

/** The task that this message started or continued; `null` if there is none, or no way to tell. */
export async function findTask(remote: Remote, message: Outgoing): Promise<Handle | null> {
  const { messageId, contextId, taskId } = message;
  try {
    if (taskId === undefined) {
      const request = ListTasksRequest.fromJSON({ contextId, historyLength: 0 });
      const { tasks } = await remote.client.listTasks(request);
      const task = tasks.find((each) => each.contextId === contextId);
      return task ? { task: task.id } : null;
    }
    const { history } = await getTask(remote, taskId);
    const at = history.findIndex((each) => each.messageId === messageId);
    if (at < 0) return null;
    const question = history.slice(0, at).findLast(({ role }) => role === Role.ROLE_AGENT);
    return { task: taskId, answered: question?.messageId ?? '' };
  } catch (error) {
    if (error instanceof CountersignError && error.code === 'unavailable') throw error;
    return null;
  }
}

/** What tells one question of a task from the next. */
export function questionIdOf({ status }: Task): string {
  return status?.message?.messageId || status?.timestamp || 'unnamed';
}

export function storedReply(reply: Message): string {
  return JSON.stringify(Message.toJSON(reply));
}

/** `unavailable` unless the server said, in so many words, that it turned the request down. */
export function failureOf(error: unknown): CountersignError {
  if (error instanceof CountersignError) {
    return error.code === 'too_large' ? new CountersignError('unavailable', error.message) : error;
  }
  const refused = isJsonRpcError(error) && error.envelopeCode !== A2A_ERROR_CODE.INTERNAL_ERROR;
  const message = `The call to the remote agent failed: ${startOf(messageOf(error), 500)}`;
  return new CountersignError(refused ? 'refused' : 'unavailable', message);
}
