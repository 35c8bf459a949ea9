import { kindOfSource } from '@countersign/workflows/protocol/source';
import { Watch } from '@countersign/workflows/protocol/watch';
import { WatchState } from '@countersign/workflows/protocol/watch-state';
import type {
  WatchAddress,
  WatchSummary,
  WatchView,
} from '@countersign/workflows/protocol/watch-views';
import { projectsWith, whyNot } from '@countersign/workflows/rules/rights';
import { describeSchedule, nextSlot } from '@countersign/workflows/rules/slots';
import { spentOn } from '@countersign/workflows/rules/watch/attention';
import { watchWithoutSecrets } from '../definitions/without-secrets';
import { hookUrl } from '../hooks/links';
import { getObjects } from '../ledger/blobs';
import { pauseOfPipeline } from '../pause/paused';
import { type Reader, requireRight } from '../people/actor';
import { watchUrl } from '../service/links';
import { findWatch } from './find-watch';
import { listRounds } from './show-round';

const roundsInList = 20;
const roundsOnPage = 60;

export async function listWatches(reader: Reader, project?: string): Promise<WatchSummary[]> {
  const { db, actor } = reader;
  if (project) requireRight(actor, 'read', project);
  const projects = project ? [project] : projectsWith(actor, 'read');
  const rows = await db.definition.findMany({
    where: { kind: 'watch', project: projects && { in: projects } },
    orderBy: [{ project: 'asc' }, { name: 'asc' }],
  });
  const summaries: WatchSummary[] = [];
  for (const [, watch] of await getObjects(db, rows, (row) => row.digest, Watch)) {
    summaries.push(await summaryOf(reader, watch, roundsInList));
  }
  return summaries;
}

export async function showWatch(reader: Reader, address: WatchAddress): Promise<WatchView> {
  const { db, actor } = reader;
  const { project, name } = address;
  requireRight(actor, 'read', project);
  const watch = await findWatch(db, address);
  const row = await db.watch.findUnique({ where: { project_name: { project, name } } });
  const canAdminister = whyNot(actor, 'administer', project) === null;
  return {
    ...(await summaryOf(reader, watch, roundsOnPage)),
    definition: canAdminister ? watch : watchWithoutSecrets(watch),
    spentToday: row ? spentOn(watch, WatchState.parse(row.state), new Date().toISOString()) : 0,
    canOperate: whyNot(actor, 'operate', project) === null,
    canAdminister,
  };
}

async function summaryOf(reader: Reader, watch: Watch, limit: number): Promise<WatchSummary> {
  const { db, publicUrl } = reader;
  const { project, name } = watch;
  const paused = await pauseOfPipeline(db, { kind: 'watch', project, name });
  const isScheduled = Boolean(watch.every ?? watch.cron);
  const row = await db.watch.findUnique({
    where: { project_name: { project, name } },
    select: { dueAt: true },
  });
  const slotMs = isScheduled ? nextSlot(watch, Date.now()) : null;
  const comingMs = [slotMs, row?.dueAt?.getTime()].flatMap((ms) => ms ?? []);
  return {
    project,
    name,
    description: watch.description ?? '',
    schedule: isScheduled ? describeSchedule(watch) : onDemand(watch),
    nextRunAt:
      paused || comingMs.length === 0 ? null : new Date(Math.min(...comingMs)).toISOString(),
    paused,
    url: watchUrl(publicUrl, watch),
    sources: watch.sources.map((source) => ({
      name: source.name,
      kind: kindOfSource(source),
      lookup: source.lookup,
      optional: source.optional,
      hookUrl:
        typeof source.push === 'object' && 'verify' in source.push
          ? hookUrl(publicUrl, { project, kind: 'watch', name, source: source.name })
          : null,
    })),
    open: await db.watchObject.count({ where: { watch: { project, name }, status: 'open' } }),
    rounds: await listRounds(reader, { project, name, limit }),
  };
}

function onDemand({ sources }: Watch): string {
  return sources.some(({ push }) => push) ? 'When rows are pushed' : 'When someone runs it';
}
