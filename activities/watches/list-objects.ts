import type { Prisma, Transaction } from '@countersign/prisma/client';
import { Findings } from '@countersign/workflows/protocol/round';
import { ObjectState } from '@countersign/workflows/protocol/watch-state';
import {
  Feedback,
  type ObjectFilter,
  type ObjectView,
} from '@countersign/workflows/protocol/watch-views';
import { actedOn } from '@countersign/workflows/rules/watch/account';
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
  const kept = rows.map((row) => ({ row, state: ObjectState.parse(row.state) }));
  const times = kept.flatMap(({ state }) => [state.openedAt, state.reportedAt ?? state.openedAt]);
  const rounds = await db.round.findMany({
    where: { watchId: rows[0]?.watchId, dryRun: false, openedAt: { in: [...new Set(times)] } },
    select: { id: true, openedAt: true, findings: true },
  });
  const roundAt = new Map(rounds.map((round) => [round.openedAt?.toISOString(), round]));
  return kept.map(({ row, state }) => {
    // A delivery that was late is dated by the Round that noticed it, which may have sent nothing.
    const reporting = roundAt.get(state.reportedAt ?? '');
    const hasActed = reporting?.findings && actedOn(Findings.parse(reporting.findings)) > 0;
    const mark = marks.find((it) => it.object === state.object && it.episode === state.episode);
    return {
      ...state,
      score: state.facts.score,
      caption: captionOf(state.facts),
      round: (hasActed ? reporting : roundAt.get(state.openedAt))?.id ?? null,
      by: state.status === 'open' ? null : row.by,
      feedback: mark ? Feedback.parse(mark.mark) : null,
    };
  });
}
