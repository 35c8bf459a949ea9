import { recordSetback } from '@countersign/activities/goals/record-setback';
import type { Dependencies } from '@countersign/activities/service/dependencies';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { goalIdIn } from '@countersign/workflows/run/names';
import { Context } from '@temporalio/activity';
import { ApplicationFailure } from '@temporalio/common';

/**
 * How long an activity is retried. An `unavailable` error, or a database that is down, is waited out
 * until the Goal is cancelled or passes its deadline. Any other CountersignError ends the Goal.
 */
interface Patience {
  attemptsWhenUnavailable?: number;
  neverGivesUp?: boolean;
}

const heartbeatEveryMs = 1000;
const attemptsWhenUnexpected = 12;

/** Makes a use case an activity: it heartbeats, and its errors are scrubbed before Temporal stores them. */
export function asActivity<Input, Output>(
  dependencies: Dependencies,
  run: (input: Input, signal: AbortSignal) => Promise<Output>,
  patience: Patience = {},
): (input: Input) => Promise<Output> {
  return async (input) => {
    const context = Context.current();
    const heartbeats = setInterval(() => context.heartbeat(), heartbeatEveryMs);
    try {
      return await run(input, context.cancellationSignal);
    } catch (error) {
      if (context.cancellationSignal.aborted) await context.cancelled;
      throw await failureOf(dependencies, error, patience);
    } finally {
      clearInterval(heartbeats);
    }
  };
}

async function failureOf(
  { db, secrets, log }: Dependencies,
  err: unknown,
  { attemptsWhenUnavailable = Number.POSITIVE_INFINITY, neverGivesUp = false }: Patience,
): Promise<ApplicationFailure> {
  const { activityType, attempt, workflowExecution } = Context.current().info;
  const workflow = workflowExecution?.workflowId ?? '';
  const type = err instanceof CountersignError ? err.code : 'unexpected';
  const message = secrets.scrub(messageOf(err)).slice(0, 4000).toWellFormed();
  log[type === 'unexpected' ? 'error' : 'info'](
    { err, workflow, attempt },
    `${activityType} failed`,
  );

  const attempts = { unavailable: attemptsWhenUnavailable, unexpected: attemptsWhenUnexpected };
  const spent = type === 'unavailable' || type === 'unexpected' ? attempt >= attempts[type] : true;
  const goalId = goalIdIn(workflow);
  const databaseIsUp = await (goalId && !spent && attempt >= 2
    ? recordSetback(db, goalId, `Waiting to try again. ${message}`)
    : db.$queryRaw`SELECT 1`
  ).then(
    () => true,
    () => false,
  );
  return ApplicationFailure.create({
    message,
    type,
    nonRetryable: spent && databaseIsUp && !neverGivesUp,
  });
}
