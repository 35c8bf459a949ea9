import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Submission } from '@countersign/workflows/protocol/goal';
import { type Finding, Preflight } from '@countersign/workflows/protocol/preflight';
import { Person, Version } from '@countersign/workflows/protocol/primitives';
import { preflightOf } from '@countersign/workflows/rules/preflight';
import { whyNot } from '@countersign/workflows/rules/rights';
import { z } from 'zod';
import { type Caller, requireRight } from '../people/actor';
import { type Patience, sendErrand } from '../service/errands';
import { requireListed } from '../settings/require-listed';
import { refuseWhatCannotWork } from './submit-goal';

export const ForecastRequest = z.object({ version: Version, by: Person, submission: Submission });
export type ForecastRequest = z.infer<typeof ForecastRequest>;

// The first look at a remote repository fetches it.
const usualPatience: Patience = { unclaimedMs: 8000, longestMs: 60_000 };

const topicsOfFields: Record<string, Finding['topic']> = {
  workspace: 'repository',
  agent: 'agent',
  arena: 'agent',
  reviewer: 'agent',
  done: 'checks',
  adopt: 'adoption',
  budget: 'budget',
};

/** What would come of submitting this Goal now. It stores no Goal and spends nothing. */
export async function forecastGoal(
  { db, actor }: Caller,
  submission: Submission,
  patience = usualPatience,
): Promise<Preflight> {
  requireRight(actor, 'operate', submission.project);
  try {
    // Before any worker hears of it, so that a preflight reaches nothing that a Goal could not.
    if (whyNot(actor, 'administer', submission.project)) await requireListed(db, submission);
    await refuseWhatCannotWork(db, submission);
  } catch (error) {
    return preflightOf([findingOf(error, { topic: 'goal', field: null })]);
  }
  const request: ForecastRequest = { version: 1, by: actor.person, submission };
  const reply = await sendErrand(db, 'preflight', request, patience);
  if ('answer' in reply) return Preflight.safeParse(reply.answer).data ?? unanswered(FAILED);
  return unanswered(
    reply.claimed
      ? 'The worker did not finish in time, as with the first fetch of a large repository. Check again.'
      : 'No worker answered, so the repository, programs, keys and policy were not checked. See whether one runs: countersign status',
  );
}

export const FAILED = "The worker could not check the Goal. The worker's log says why.";

export function unanswered(message: string): Preflight {
  return preflightOf([{ topic: 'worker', status: 'unknown', field: null, message }]);
}

/** A refusal as a finding, about the field that it names or else the given one. Any other error is thrown on. */
export function findingOf(error: unknown, about: Pick<Finding, 'topic' | 'field'>): Finding {
  if (!(error instanceof CountersignError)) throw error;
  const [root = ''] = error.field?.split('.') ?? [];
  return {
    topic: topicsOfFields[root] ?? about.topic,
    status: error.code === 'unavailable' ? 'unknown' : 'refused',
    field: error.field ?? about.field,
    message: error.message,
  };
}
