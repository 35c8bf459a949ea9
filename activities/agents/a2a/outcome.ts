import { type Message, type Task, TaskState } from '@a2a-js/sdk';
import type { AgentResult } from '../adapter';
import { startOf } from '../excerpt';
import { type Delivery, wordsOf } from './parts';

/** What a task came to: words and files that are yet to be read, or an end that needs no reading. */
export type Outcome = { words: string } & (
  | { deliveries: Delivery[] }
  | { end: AgentResult['end'] }
);

export function outcomeOfReply({ parts }: Message): Outcome {
  return { words: wordsOf(parts), deliveries: [{ name: '', parts }] };
}

export function outcomeOf({ status, artifacts }: Task): Outcome {
  const parts = status?.message?.parts ?? [];
  const words = wordsOf(parts);
  const fault = (what: string): Outcome => {
    const message = `${what}${words && ` It said: ${startOf(words, 1500)}`}`;
    return { words, end: { kind: 'fault', message } };
  };
  switch (status?.state) {
    case TaskState.TASK_STATE_COMPLETED: {
      const deliveries = [{ name: '', parts }, ...artifacts];
      const all = deliveries.map((delivery) => wordsOf(delivery.parts));
      // An answer in JSON is read from the end, wherever the agent put it.
      const ordered = all.toSorted((a, b) => Number(endsInJson(a)) - Number(endsInJson(b)));
      return { words: ordered.filter(Boolean).join('\n\n'), deliveries };
    }
    case TaskState.TASK_STATE_INPUT_REQUIRED: {
      const question = words || 'The remote agent needs more input, and did not say what.';
      return { words, end: { kind: 'answered', answer: { kind: 'question', question } } };
    }
    case TaskState.TASK_STATE_REJECTED: {
      const reason = words || 'The remote agent rejected the task, and gave no reason.';
      return { words, end: { kind: 'answered', answer: { kind: 'cannotProceed', reason } } };
    }
    case TaskState.TASK_STATE_AUTH_REQUIRED:
      return fault('The remote agent asks for credentials beyond its `token` and `headers`.');
    case TaskState.TASK_STATE_CANCELED:
      return fault('The remote task was cancelled.');
    default:
      return fault('The remote task failed.');
  }
}

function endsInJson(words: string): boolean {
  return /\}\s*(```)?$/.test(words.slice(-100));
}
