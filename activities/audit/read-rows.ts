import type { LedgerRow, Transaction } from '@countersign/prisma/client';
import {
  type AuditFilter,
  type AuditRow,
  CHECKPOINT_CHAIN,
} from '@countersign/workflows/protocol/audit';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { sentenceOf, watchSentenceOf } from '@countersign/workflows/rules/audit-wording';
import { type Actor, projectsWith } from '@countersign/workflows/rules/rights';
import { digestOfBytes } from '../ledger/digest';
import { parseJson } from '../ledger/verify-receipt';
import { requireRight } from '../people/actor';
import { projectOfAct } from './project-of-act';

const batchRows = 500;
const batchBytes = 4 * 1024 * 1024;

/** The rows that someone may see and has asked for. */
export interface Selection {
  filter: AuditFilter;
  /** `undefined` takes in every project, and the acts that belong to none. */
  projects: string[] | undefined;
  checkpoints: boolean;
}

export const EVERYTHING: Selection = { filter: {}, projects: undefined, checkpoints: true };

/** Positions: above `after`, and up to `through`. */
export interface Range {
  after: number;
  through?: number;
  newestFirst?: boolean;
}

export interface Batch {
  rows: { position: number; row: AuditRow }[];
  /** The last position that was looked at; `null` if there was nothing left. */
  reached: number | null;
}

export function selectionFor(actor: Actor, filter: AuditFilter): Selection {
  const checkpoints = filter.type?.startsWith('checkpoint') ?? false;
  if (filter.project) {
    requireRight(actor, 'administer', filter.project);
    return { filter, projects: [filter.project], checkpoints };
  }
  const projects = projectsWith(actor, 'administer');
  if (projects?.length === 0) {
    const message = 'Only an admin may read the audit trail. Ask an admin for an export.';
    throw new CountersignError('forbidden', message);
  }
  return { filter, projects, checkpoints };
}

/** Some of the selected rows. It may hold none though more follow: go on until `reached` is null. */
export async function readBatch(
  db: Transaction,
  selection: Selection,
  range: Range,
): Promise<Batch> {
  const entries = await fitting(db, await findEntries(db, selection, range));
  const among = (field: 'content' | 'chain' | 'actor'): { in: string[] } => ({
    in: [...new Set(entries.map((entry) => entry[field]))],
  });
  const blobs = await db.blob.findMany({ where: { digest: among('content') } });
  const goals = await db.goal.findMany({ where: { id: among('chain') } });
  const watches = await db.watch.findMany({
    where: { id: among('chain') },
    select: { id: true, project: true, name: true },
  });
  const users = await db.user.findMany({ where: { id: among('actor') } });
  const contents = new Map(blobs.map(({ bytes }) => [digestOfBytes(bytes), bytes]));
  const goalsById = new Map(goals.map((goal) => [goal.id, goal]));
  const watchesById = new Map(watches.map((watch) => [watch.id, watch]));
  const emails = new Map(users.map(({ id, email }) => [id, email]));

  const rows = entries.flatMap(({ key: _key, position, digest, ...stored }) => {
    const bytes = contents.get(stored.content);
    const data = bytes ? parseJson(Buffer.from(bytes).toString()) : null;
    const goal = goalsById.get(stored.chain);
    const watch = watchesById.get(stored.chain);
    const project = (goal ?? watch)?.project ?? projectOfAct(data);
    if (selection.projects && !selection.projects.some((name) => name === project)) return [];
    const link = { ...stored, at: stored.at.toISOString() };
    const who = emails.get(link.actor) ?? link.actor;
    const what = watch
      ? watchSentenceOf(watch.name, link.type, data)
      : sentenceOf({ ...link, version: 1 }, data);
    const title = goal?.title ?? null;
    return [{ position, row: { ...link, digest, who, what, project, title, data } }];
  });
  return { rows, reached: entries.at(-1)?.position ?? null };
}

async function findEntries(
  db: Transaction,
  { filter: { since, until, actor, type }, checkpoints }: Selection,
  { after, through, newestFirst }: Range,
): Promise<LedgerRow[]> {
  const user = actor ? await db.user.findUnique({ where: { email: actor.toLowerCase() } }) : null;
  return db.ledgerEntry.findMany({
    where: {
      position: { gt: after, lte: through },
      at: { gte: since, lt: until },
      actor: user?.id ?? actor,
      chain: checkpoints ? undefined : { not: CHECKPOINT_CHAIN },
      OR: type ? [{ type }, { type: { startsWith: `${type}.` } }] : undefined,
    },
    orderBy: { position: newestFirst ? 'desc' : 'asc' },
    take: batchRows,
  });
}

/** As many as have contents that fit in a batch, and at least one. */
async function fitting(db: Transaction, entries: LedgerRow[]): Promise<LedgerRow[]> {
  const sizes = await db.$queryRaw<{ digest: string; size: number }[]>`
    SELECT digest, octet_length(bytes) AS size FROM "Blob"
    WHERE digest = ANY(${entries.map(({ content }) => content)})`;
  const sizeOf = new Map(sizes.map(({ digest, size }) => [digest, size]));
  let bytes = 0;
  return entries.filter(({ content }, index) => {
    bytes += sizeOf.get(content) ?? 0;
    return index === 0 || bytes <= batchBytes;
  });
}
