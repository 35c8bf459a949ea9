import type { Prisma, Transaction } from '@countersign/prisma/client';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import {
  Feedback,
  type ObjectFilter,
  type ObjectView,
} from '@countersign/workflows/protocol/watch-views';
import { captionOf } from '@countersign/workflows/rules/watch/caption';
import { type Reader, requireRight } from '../people/actor';
import { findWatch } from './find-watch';

export type ObjectRow = Prisma.WatchObjectGetPayload<object>;

/** The latest to change come first, and among those of one Round the highest score. */
export async function listObjects(
  { db, actor }: Reader,
  { project, name, status, search = '', offset, limit }: ObjectFilter,
): Promise<{ objects: ObjectView[]; total: number }> {
  requireRight(actor, 'read', project);
  await findWatch(db, { project, name });
  // A search means LIKE's wildcards literally.
  const contains = search.trim().replace(/[\\%_]/g, '\\$&');
  // Prisma cannot order by a field inside JSON.
  const rows = await db.$queryRaw<ObjectRow[]>`
    SELECT * FROM "WatchObject"
    WHERE "watchId" = (SELECT id FROM "Watch" WHERE project = ${project} AND name = ${name})
      AND status = coalesce(${status ?? null}, status) AND object ILIKE ${`%${contains}%`}
    ORDER BY "changedAt" DESC, (state #>> '{facts,score}')::float8 DESC NULLS LAST, object
    OFFSET ${offset} LIMIT ${limit}`;
  const total = await db.watchObject.count({
    where: { watch: { project, name }, status, object: { contains, mode: 'insensitive' } },
  });
  return { objects: await viewsOf(db, rows), total };
}

/** The rows are of one Watch. */
export async function viewsOf(db: Transaction, rows: ObjectRow[]): Promise<ObjectView[]> {
  const marks = await db.watchFeedback.findMany({
    where: { watchId: rows[0]?.watchId, object: { in: rows.map(({ object }) => object) } },
  });
  return rows.map((row) => {
    const state = ObjectState.parse(row.state);
    const mark = marks.find((it) => it.object === state.object && it.episode === state.episode);
    return {
      ...state,
      score: state.facts.score,
      caption: captionOf(state.facts),
      by: state.status === 'open' ? null : row.by,
      feedback: mark ? Feedback.parse(mark.mark) : null,
    };
  });
}
