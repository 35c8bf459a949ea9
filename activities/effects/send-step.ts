import type { Effect, Step } from '@countersign/workflows/protocol/effect';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Acknowledgement, ReadBack, Reader, Subject, Writer } from '../packs/capability';
import type { Hold } from './claim-step';

export type Result = Pick<Effect, 'status' | 'detail' | 'output' | 'targetMoved'>;

export interface Try {
  subject: Subject;
  signal: AbortSignal;
  /** The step has been tried often enough, so `unavailable` is now its outcome. */
  isLast: boolean;
}

/** Acts, if the step's way of being retried lets it, and then learns what it can of the outcome. */
export async function sendStep(
  writer: Writer,
  hold: Hold,
  step: Step,
  { subject, isLast }: Try,
): Promise<Result> {
  const look = async (): Promise<ReadBack | undefined> => writer.readBack?.(step, subject);
  const sentOnce = writer.descriptor.retry === 'never';
  if (hold !== 'claimed') {
    const seen = await look().catch(hold === 'withdrawn' || isLast ? ignore : ignoreRefusal);
    if (seen?.state === 'landed') return confirmed(seen);
    if (hold === 'withdrawn') return unknown(step, 'It was interrupted, and then stopped.');
    if (sentOnce && hold === 'restored') {
      return unknown(step, 'It may have been sent before the backup was restored.');
    }
    // Finding nothing does not prove that a slow request will not land.
    if (sentOnce) return unknown(step, 'It was interrupted, and may not be sent twice.');
  }

  const answer = await writer.act(step, subject).catch(sentOnce || isLast ? expected : refusalIn);
  const error = answer instanceof CountersignError ? answer : null;
  // An earlier try may have landed it, and someone changed the target since.
  const refused = error && error.code !== 'unavailable' && hold === 'claimed';
  const seen = await look().catch(refused || isLast ? ignore : ignoreRefusal);
  if (seen?.state === 'landed') return confirmed(seen);
  if (seen?.state === 'incomplete') {
    return unknown(step, `${error?.message ?? ''} ${seen.detail}`.trim());
  }
  if (refused) return failed(error);
  if (answer instanceof CountersignError) {
    const why = sentOnce
      ? 'It may not be sent twice.'
      : 'It was interrupted, and cannot be tried again.';
    return unknown(step, `${why} ${answer.message}`);
  }
  if (writer.readBack) return unknown(step, 'It was accepted, and is not to be found.');
  return { status: 'acknowledged', detail: 'It was accepted.', output: {}, ...answer };
}

/** A read changes nothing, so it is simply made again after an interruption. */
export async function readStep(
  reader: Reader,
  hold: Hold,
  step: Step,
  { subject, signal, isLast }: Try,
): Promise<Result> {
  if (hold === 'withdrawn') return { status: 'failed', detail: 'It was stopped.', output: {} };
  const output = await reader
    .read(step.input, subject, signal)
    .catch(isLast ? expected : refusalIn);
  if (output instanceof CountersignError) return failed(output);
  return confirmed({ detail: `Read ${step.target}.`, output });
}

/** A final refusal. Any other error is thrown on, so that the step is tried again. */
export function refusalIn(error: unknown): CountersignError {
  if (expected(error).code === 'unavailable') throw error;
  return expected(error);
}

export function failed({ code, message }: CountersignError): Result {
  const moved = code === 'conflict' && { targetMoved: true };
  return { status: 'failed', detail: message, output: {}, ...moved };
}

function expected(error: unknown): CountersignError {
  if (error instanceof CountersignError) return error;
  throw error;
}

function ignore(): undefined {}

function ignoreRefusal(error: unknown): undefined {
  refusalIn(error);
}

function confirmed({ detail, output }: Acknowledgement): Result {
  return { status: 'confirmed', detail, output };
}

function unknown(step: Step, why: string): Result {
  return { status: 'unknown', detail: `${why} Look at ${step.target} yourself.`, output: {} };
}
