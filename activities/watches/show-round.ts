import type { Prisma, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import {
  type Closing,
  Findings,
  RoundStage,
  RoundTrigger,
  type WatchDecision,
} from '@countersign/workflows/protocol/round';
import type {
  DecisionFilter,
  ObjectView,
  RoundFilter,
  RoundSummary,
  RoundView,
} from '@countersign/workflows/protocol/watch-views';
import { whyNot } from '@countersign/workflows/rules/rights';
import { type Reader, requireRight } from '../people/actor';
import { roundUrl } from '../service/links';
import { findWatch } from './find-watch';
import { viewsOf } from './list-objects';
import { readClosing, readDecisions, readRejections } from './rounds/read-ledgers';
import { showExplanation } from './show-explanation';

type Row = Prisma.RoundGetPayload<object>;

const decisionsSearchedAtOnce = 5000;

export async function listRounds(
  { db, actor, publicUrl }: Reader,
  { project, name, before, limit }: RoundFilter,
): Promise<RoundSummary[]> {
  requireRight(actor, 'read', project);
  const watch = await db.watch.findUnique({ where: { project_name: { project, name } } });
  if (!watch) return findWatch(db, { project, name }).then(() => []);
  const rows = await db.round.findMany({
    where: { watchId: watch.id, dryRun: false, number: { not: null, lt: before } },
    orderBy: { number: 'desc' },
    take: limit,
  });
  return rows.map((row) => summaryOf(row, publicUrl));
}

export async function showProgress(reader: Reader, id: string): Promise<RoundSummary> {
  return summaryOf(await findRound(reader, id), reader.publicUrl);
}

export async function showRound(reader: Reader, filter: DecisionFilter): Promise<RoundView> {
  const { db, actor, publicUrl } = reader;
  const row = await findClosedRound(reader, filter.id);
  const closing = await readClosing(db, row);
  const { decisions, total } = await pageOfDecisions(db, closing, filter);
  const end = filter.offset + decisions.length;
  return {
    ...closing,
    ...summaryOf(row, publicUrl),
    explanation: await showExplanation(db, row),
    rejections: await readRejections(db, closing),
    decisions,
    total,
    nextOffset: end < total ? end : null,
    objects: await objectsOf(db, row, decisions),
    canOperate: whyNot(actor, 'operate', row.project) === null,
  };
}

async function objectsOf(
  db: Transaction,
  { project, name, dryRun }: Row,
  decisions: WatchDecision[],
): Promise<ObjectView[]> {
  if (dryRun) return [];
  const rows = await db.watchObject.findMany({
    where: { watch: { project, name }, object: { in: decisions.map(({ object }) => object) } },
  });
  return viewsOf(db, rows);
}

async function pageOfDecisions(
  db: Transaction,
  closing: Closing,
  { chosen, search, offset, limit }: DecisionFilter,
): Promise<{ decisions: WatchDecision[]; total: number }> {
  if (!chosen && !search) return readDecisions(db, closing, { offset, limit });
  const part = search?.toLowerCase() ?? '';
  const decisions: WatchDecision[] = [];
  let total = 0;
  for (let from = 0; ; from += decisionsSearchedAtOnce) {
    const page = await readDecisions(db, closing, { offset: from, limit: decisionsSearchedAtOnce });
    for (const decision of page.decisions) {
      if (chosen && decision.chosen !== chosen) continue;
      if (!decision.object.toLowerCase().includes(part)) continue;
      if (total >= offset && decisions.length < limit) decisions.push(decision);
      total += 1;
    }
    if (from + decisionsSearchedAtOnce >= page.total) return { decisions, total };
  }
}

export async function findClosedRound(reader: Reader, id: string): Promise<Row> {
  const row = await findRound(reader, id);
  if (row.closing) return row;
  const message = `The Round ${row.id} has not closed yet. Ask again in a moment.`;
  throw new CountersignError('conflict', message);
}

async function findRound({ db, actor }: Reader, id: string): Promise<Row> {
  const row = await db.round.findUnique({ where: { id } });
  if (!row) {
    const message = `There is no Round ${id}. See the ids with: countersign watch rounds NAME`;
    throw new CountersignError('not_found', message);
  }
  requireRight(actor, 'read', row.project);
  return row;
}

function summaryOf(row: Row, publicUrl: string): RoundSummary {
  return {
    id: row.id,
    project: row.project,
    watch: row.name,
    number: row.number ?? 0,
    dryRun: row.dryRun,
    trigger: RoundTrigger.parse(row.trigger),
    stage: RoundStage.parse(row.stage),
    at: (row.openedAt ?? row.askedAt).toISOString(),
    closedAt: row.closedAt?.toISOString() ?? null,
    url: roundUrl(publicUrl, row.id),
    findings: row.closing ? Findings.parse(row.findings) : null,
  };
}
