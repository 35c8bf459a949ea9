import { answerHooks } from '@countersign/activities/hooks/answer-hooks';
import { createScheduleKeeper } from '@countersign/activities/schedules/keep-schedules';
import type { Scheduler } from '@countersign/activities/schedules/scheduler';
import type { Foundations } from '@countersign/activities/service/dependencies';
import { type Chore, startChore } from './chore';

// NOTIFY starts the answering of webhooks. For them, this only catches what a dead worker held.
const everyMs = 1000;

/** Two chores, so that webhooks are answered while Temporal is down. */
export function startTriggers(
  tools: Foundations & { scheduler: Scheduler; compareEveryMs: number },
  signal: AbortSignal,
): Chore {
  const chore = (name: string, work: () => Promise<void>): Chore =>
    startChore({ name, everyMs, log: tools.log, signal }, work);
  const schedules = chore('keeping schedules', createScheduleKeeper(tools));
  const hooks = chore('answering webhooks', () => answerHooks(tools, signal));
  return { nudge: hooks.nudge, done: Promise.all([schedules.done, hooks.done]).then(() => {}) };
}
