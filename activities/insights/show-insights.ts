import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Insights, InsightsQuery } from '@countersign/workflows/protocol/insights';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { insightsOf } from '@countersign/workflows/rules/insights/figures';
import { projectsWith, type Right, whyNotAnyAdmin } from '@countersign/workflows/rules/rights';
import { zoneNamed } from '@countersign/workflows/rules/wall-clock';
import { type Caller, requireRight } from '../people/actor';
import { readSamples } from './read-samples';

export function showInsights(caller: Caller, query: InsightsQuery): Promise<Insights> {
  return insightsWith('read', caller, query);
}

/** The same figures, to be sent outside, and so only of the projects that the caller administers. */
export async function exportInsights(caller: Caller, query: InsightsQuery): Promise<Insights> {
  const reason = whyNotAnyAdmin(caller.actor);
  if (reason) throw new CountersignError('forbidden', reason);
  return insightsWith('administer', caller, query);
}

async function insightsWith(
  right: Right,
  { db, actor }: Caller,
  { project, days, timezone: asked = 'UTC' }: InsightsQuery,
): Promise<Insights> {
  const timezone = zoneNamed(asked);
  if (!timezone) {
    const message = `"${asked}" is not the name of a time zone. Give one such as Europe/Berlin.`;
    throw new CountersignError('invalid', message);
  }
  if (project !== undefined) {
    requireRight(actor, right, project);
    if (
      project !== DEFAULT_PROJECT &&
      !(await db.project.findUnique({ where: { name: project } }))
    ) {
      const message = `There is no project "${project}". See those that there are with: countersign project list`;
      throw new CountersignError('not_found', message);
    }
  }
  const projects = project === undefined ? projectsWith(actor, right) : [project];
  return insightsOf(await readSamples(db, { projects, days, timezone }));
}
