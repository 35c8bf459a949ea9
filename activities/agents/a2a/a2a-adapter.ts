import { Message } from '@a2a-js/sdk';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Agent, Phase } from '@countersign/workflows/protocol/definitions';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { getBlob } from '../../ledger/blobs';
import type { Handle, Outgoing } from '../../packs/a2a/outgoing';
import type { Dependencies } from '../../service/dependencies';
import { paceActivity } from '../activity-lines';
import type { AgentResult } from '../adapter';
import { endOf } from '../excerpt';
import { readAnswer } from '../read-answer';
import { connect, type Remote } from './connect';
import { despiteOutage, follow } from './follow';
import { layFiles } from './lay-files';
import { type Outcome, outcomeOf, outcomeOfReply } from './outcome';
import { type Delivery, filesOf } from './parts';
import { findTask } from './tasks';

type Needs = Pick<Dependencies, 'db' | 'env' | 'secrets'>;

export interface RemoteRequest {
  agent: Agent;
  phase: Phase;
  capsule: Capsule;
  /** What was sent, and what the agent answered to that. */
  message: Outgoing;
  handle: Handle;
  /** Where its files are laid; `null` if this turn keeps none. */
  checkout: string | null;
  /** Called once the task is known, so that it can be cancelled. */
  onTask(id: string): void;
  onActivity(line: string): void;
  signal: AbortSignal;
}

/** Follows a task that has been sent already. It sends nothing of the Goal, so it may run again. */
export async function followRemoteAgent(
  needs: Needs,
  request: RemoteRequest,
): Promise<AgentResult> {
  const { agent, signal } = request;
  const seen: Omit<AgentResult, 'end'> = { output: '', program: null };
  try {
    const remote = await despiteOutage(signal, () => connect(needs, agent, signal));
    seen.program = remote.program;
    const outcome = await outcomeFor(needs, remote, request);
    seen.output = endOf(outcome.words, limits.keptOutputBytes);
    if ('end' in outcome) return { ...seen, end: outcome.end };
    const end = readAnswer(outcome.words, request, 'model');
    if (end.kind !== 'answered') return { ...seen, end };
    const problem = await takeFiles(needs, remote, request, outcome.deliveries);
    return { ...seen, end: problem ? { kind: 'malformed', message: problem } : end };
  } catch (error) {
    const end: AgentResult['end'] = signal.aborted
      ? { kind: 'aborted' }
      : { kind: 'fault', message: messageOf(error) };
    return { ...seen, end };
  }
}

async function outcomeFor({ db }: Needs, remote: Remote, request: RemoteRequest): Promise<Outcome> {
  const { handle, message, signal } = request;
  if (handle.reply) {
    const reply = (await getBlob(db, handle.reply)).toString();
    return outcomeOfReply(Message.fromJSON(JSON.parse(reply)));
  }
  // People have said that it arrived, where the server could not.
  const found = handle.task ? handle : await despiteOutage(signal, () => findTask(remote, message));
  const task = found?.task ?? message.taskId;
  if (!task) {
    throw new Error('The message arrived, but the agent does not say which task it started.');
  }
  request.onTask(task);
  request.onActivity(`Following the task ${task} of ${remote.program}`);
  const onLine = paceActivity(request.onActivity);
  return outcomeOf(await follow(remote, { task, answered: found?.answered, signal, onLine }));
}

/** Answers what the agent could mend about its files; `null` once they are laid. */
async function takeFiles(
  { env }: Needs,
  remote: Remote,
  { checkout, signal }: RemoteRequest,
  deliveries: Delivery[],
): Promise<string | null> {
  if (checkout === null) return null;
  const files = await despiteOutage(signal, () => filesOf(deliveries, remote.fetch));
  try {
    await layFiles(checkout, files, env);
    return null;
  } catch (error) {
    if (error instanceof CountersignError && error.code === 'invalid') return error.message;
    throw error;
  }
}
