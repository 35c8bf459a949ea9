import { observe } from '@countersign/activities/monitoring/observe';
import type { Database } from '@countersign/prisma/client';
import { goalIdIn } from '@countersign/workflows/run/names';
import { Context } from '@temporalio/activity';
import type { Activities } from './activities';

type Activity = (input: never) => Promise<unknown>;

/** A Goal's activities join the trace of the request that submitted it, which its row holds. */
export function observeActivities(
  activities: Activities,
  { db, tracing }: { db: Database; tracing: boolean },
): Record<string, Activity> {
  async function traceOf(id: string | null): Promise<string | null | undefined> {
    if (!tracing || !id) return null;
    const goal = await db.goal.findUnique({ where: { id }, select: { trace: true } });
    return goal?.trace;
  }

  const observed =
    (name: string, run: Activity): Activity =>
    async (input) => {
      const { workflowExecution, attempt } = Context.current().info;
      const workflow = workflowExecution?.workflowId ?? '';
      const attributes = { 'countersign.workflow': workflow, 'countersign.attempt': attempt };
      const parent = await traceOf(goalIdIn(workflow)).catch(() => null);
      return observe({ kind: 'activity', name, attributes, parent }, () => run(input));
    };

  return Object.fromEntries(
    Object.entries(activities).map(([name, run]) => [name, observed(name, run)]),
  );
}
