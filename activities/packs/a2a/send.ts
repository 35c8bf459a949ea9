import type { Descriptor } from '@countersign/workflows/protocol/capability';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { SEND, type Step } from '@countersign/workflows/protocol/effect';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { connect } from '../../agents/a2a/connect';
import {
  failureOf,
  findTask,
  getTask,
  questionIdOf,
  sendMessage,
  storedReply,
} from '../../agents/a2a/tasks';
import { putBlob } from '../../ledger/blobs';
import type { Dependencies } from '../../service/dependencies';
import type { ReadBack, Writer } from '../capability';
import { FetchFailure } from '../http/reach';
import { type Handle, SendInput } from './outgoing';

type Needs = Pick<Dependencies, 'db' | 'env' | 'secrets'>;

const sendTimeoutMs = 60_000;

const descriptor: Descriptor = {
  version: 1,
  id: SEND,
  major: 1,
  input: { type: 'object' },
  output: { type: 'object' },
  examples: [],
  preconditions: [],
  requires: [],
  readOnly: false,
  destructive: false,
  external: true,
  inCheckout: false,
  reversible: false,
  retry: 'never',
  takesReferences: false,
  deprecated: null,
  macro: null,
  profile: { summary: 'Send a remote agent its task.', category: 'agents', tags: [], examples: [] },
};

/** For one try at one step. */
export function createSend(needs: Needs, agent: Agent): Writer {
  let accepted: Handle | null = null;
  const onlyForTurns = (): Promise<never> =>
    Promise.reject(new CountersignError('refused', `${SEND} is planned only for a turn.`));
  return {
    kind: 'writer',
    descriptor,
    preflight: onlyForTurns,
    plan: onlyForTurns,
    async act(step): Promise<void> {
      accepted = await send(needs, agent, step);
    },
    async readBack(step): Promise<ReadBack> {
      const handle = accepted ?? (await lookFor(needs, agent, step));
      if (!handle) return { state: 'absent' };
      const detail = handle.task
        ? `${agent.name} has it, in its task ${handle.task}.`
        : `${agent.name} replied at once.`;
      return { state: 'landed', detail, output: handle };
    },
  };
}

async function send(needs: Needs, agent: Agent, step: Step): Promise<Handle> {
  const { message } = SendInput.parse(step.input);
  const remote = await connect(needs, agent, AbortSignal.timeout(sendTimeoutMs)).catch(unsent);
  const asking = message.taskId ? await getTask(remote, message.taskId).catch(unsent) : null;
  const result = await sendMessage(remote, message).catch((error: unknown) => {
    if (!(error instanceof FetchFailure)) throw failureOf(error);
    return error.sent ? Promise.reject(error) : unsent(error);
  });
  if ('messageId' in result) {
    return { reply: await putBlob(needs.db, needs.secrets.scrub(storedReply(result))) };
  }
  return { task: result.id, ...(asking && { answered: questionIdOf(asking) }) };
}

async function lookFor(needs: Needs, agent: Agent, step: Step): Promise<Handle | null> {
  const remote = await connect(needs, agent, AbortSignal.timeout(sendTimeoutMs));
  return findTask(remote, SendInput.parse(step.input).message);
}

/** The message has not left, so nothing is in doubt. */
function unsent(error: unknown): never {
  throw new CountersignError('refused', messageOf(error));
}
