import { ActivityFailure, proxyActivities, rootCause } from '@temporalio/workflow';
import { bookkeeping, outside } from '../run/activity-options';
import type { RoundActivities, RoundInput } from './activities';

const { openRound, readBackRound, closeRound } = proxyActivities<RoundActivities>(bookkeeping);

/** A source that kills its worker must not do so for ever. */
const MOST_ATTEMPTS = 5;

export async function holdRound(input: RoundInput): Promise<void> {
  const { roundId } = input;
  const round = await openRound(roundId);
  if (!round) return;
  await Promise.all(round.sources.map((source) => collect(input, source)));
  const { acts } = await decide(input);
  if (acts > 0) {
    await patiently(input).actOnRound(roundId);
    await readBackRound(roundId);
  }
  await closeRound(roundId);
}

/** One that could not be collected is missing from the evidence, and so is unverified. */
async function collect(input: RoundInput, source: string): Promise<void> {
  await withinReason(input).collectForRound({ roundId: input.roundId, source }).catch(reasonOf);
}

async function decide(input: RoundInput): Promise<{ acts: number }> {
  const { roundId } = input;
  try {
    return await withinReason(input).decideRound({ roundId, failure: null });
  } catch (error) {
    return patiently(input).decideRound({ roundId, failure: reasonOf(error) });
  }
}

function reasonOf(error: unknown): string {
  if (!(error instanceof ActivityFailure)) throw error;
  return rootCause(error) ?? error.message;
}

function patiently({ queue }: RoundInput): RoundActivities {
  return proxyActivities<RoundActivities>(outside(queue));
}

function withinReason({ queue }: RoundInput): RoundActivities {
  const options = outside(queue);
  return proxyActivities<RoundActivities>({
    ...options,
    retry: { ...options.retry, maximumAttempts: MOST_ATTEMPTS },
  });
}
