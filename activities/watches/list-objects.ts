import type { Prisma, Transaction } from '@countersign/prisma/client';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import {
  Feedback,
  type ObjectFilter,
  type ObjectView,
} from '@countersign/workflows/protocol/watch-views';
import { type Reader, requireRight } from '../people/actor';
import { findWatch } from './find-watch';

export type ObjectRow = Prisma.WatchObjectGetPayload<object>;

/** The latest to change come first. */
export async function listObjects(
  { db, actor }: Reader,
  { project, name, status, search = '', offset, limit }: ObjectFilter,
): Promise<{ objects: ObjectView[]; total: number }> {
  requireRight(actor, 'read', project);
  await findWatch(db, { project, name });
  // Prisma passes LIKE's wildcards through, and a search means them literally.
  const contains = search.trim().replace(/[\\%_]/g, '\\$&');
  const where: Prisma.WatchObjectWhereInput = {
    watch: { project, name },
    status,
    ...(contains && { object: { contains, mode: 'insensitive' } }),
  };
  const rows = await db.watchObject.findMany({
    where,
    orderBy: [{ changedAt: 'desc' }, { object: 'asc' }],
    skip: offset,
    take: limit,
  });
  return { objects: await viewsOf(db, rows), total: await db.watchObject.count({ where }) };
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
      by: state.status === 'open' ? null : row.by,
      feedback: mark ? Feedback.parse(mark.mark) : null,
    };
  });
}
