import {
  Suggestion,
  type SuggestionFilter,
  type SuggestionView,
} from '@countersign/workflows/protocol/suggestion';
import { summaryOf } from '@countersign/workflows/rules/watch/suggestion-wording';
import { type Caller, requireRight } from '../people/actor';
import { gateUrl, goalUrl } from '../service/links';
import { findWatch } from '../watches/find-watch';
import { type SuggestionRow, statusOf, withGates } from './status';

/** A status is worked out and not stored, so it is looked for among the latest only. */
const MOST_SEARCHED = 1000;

/** The newest first. */
export async function listSuggestions(
  caller: Caller,
  { project, watch, status, limit }: SuggestionFilter,
): Promise<SuggestionView[]> {
  const { db, actor } = caller;
  requireRight(actor, 'read', project);
  if (watch) await findWatch(db, { project, name: watch });
  const rows = await db.suggestion.findMany({
    where: { project, watch, status: { not: 'none' } },
    orderBy: [{ createdAt: 'desc' }, { id: 'asc' }],
    take: status ? MOST_SEARCHED : limit,
  });
  const views = await viewsOf(caller, project, rows);
  return views.filter((view) => !status || view.status === status).slice(0, limit);
}

export async function viewsOf(
  { db, publicUrl }: Caller,
  project: string,
  rows: SuggestionRow[],
): Promise<SuggestionView[]> {
  const inForce = await db.definition.findMany({ where: { project, kind: 'watch' } });
  return (await withGates(db, rows)).map((row) => {
    const suggestion = Suggestion.parse(row.content);
    const { version, ...content } = suggestion;
    const { watch, by, gateId, goalId } = row;
    return {
      ...content,
      project,
      watch,
      status: statusOf(row, inForce.find(({ name }) => name === watch)?.digest),
      summary: summaryOf(suggestion),
      createdAt: row.createdAt.toISOString(),
      by,
      gate: gateId ? { id: gateId, url: gateUrl(publicUrl, gateId) } : null,
      goal: goalId ? { id: goalId, url: goalUrl(publicUrl, goalId) } : null,
    };
  });
}
