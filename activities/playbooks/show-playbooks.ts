import type { Prisma } from '@countersign/prisma/client';
import { GoalStatus, Outcome } from '@countersign/workflows/protocol/goal';
import type { Playbook, Trigger } from '@countersign/workflows/protocol/playbook';
import type {
  PlaybookAddress,
  PlaybookRuns,
  PlaybookRunView,
  PlaybookSummary,
  PlaybookView,
  RunsRequest,
  TriggerView,
} from '@countersign/workflows/protocol/playbook-views';
import { describeCause } from '@countersign/workflows/rules/playbook';
import { projectsWith, whyNot } from '@countersign/workflows/rules/rights';
import { describeSchedule, nextSlot } from '@countersign/workflows/rules/slots';
import { usdOf } from '@countersign/workflows/rules/wording';
import { readSpends } from '../budgets/spend';
import { playbookWithoutSecrets } from '../definitions/without-secrets';
import { hookUrl } from '../hooks/links';
import { pauseView } from '../pause/list-pauses';
import { pauseOn } from '../pause/paused';
import { type Caller, inSnapshot, type Reader, requireRight } from '../people/actor';
import { goalUrl, playbookUrl } from '../service/links';
import { countStrikes } from './failures';
import { inputsOf } from './inputs';
import { type PlaybookInForce, readPlaybooks, requirePlaybook } from './read-playbooks';
import { openGoalsOf, queuedRunsOf, runOf } from './runs';

/** `project` left out: all that the caller can read. */
export function listPlaybooks(caller: Caller, project?: string): Promise<PlaybookSummary[]> {
  return inSnapshot(caller, async (reader) => {
    if (project) requireRight(reader.actor, 'read', project);
    const projects = project ? [project] : projectsWith(reader.actor, 'read');
    const summaries: PlaybookSummary[] = [];
    for (const found of await readPlaybooks(reader.db, projects)) {
      summaries.push(await summaryOf(reader, found));
    }
    return summaries;
  });
}

export function showPlaybook(caller: Caller, address: PlaybookAddress): Promise<PlaybookView> {
  return inSnapshot(caller, async (reader) => {
    const { db, actor } = reader;
    requireRight(actor, 'read', address.project);
    const found = await requirePlaybook(db, address);
    const { playbook, digest, revisions, ownerId } = found;
    const users = await db.user.findMany({
      where: { id: { in: revisions.map((each) => each.actor) } },
    });
    const emailOf = (id: string): string | null =>
      users.find((user) => user.id === id)?.email ?? null;
    const canEdit = whyNot(actor, 'administer', address.project) === null;
    return {
      ...(await summaryOf(reader, found)),
      definition: canEdit ? playbook : playbookWithoutSecrets(playbook),
      digest,
      owner: emailOf(ownerId),
      inputs: inputsOf(playbook),
      versions: revisions
        .map((each, at) => ({
          version: at + 1,
          digest: each.digest,
          by: emailOf(each.actor),
          appliedAt: each.at.toISOString(),
        }))
        .reverse(),
      openGoals: await db.goal.count({ where: openGoalsOf(address) }),
      queued: await db.playbookRun.count({ where: queuedRunsOf(address) }),
      failuresInARow: await countStrikes(db, address),
      canEdit,
    };
  });
}

/** The newest first. A Playbook's runs outlive it. */
export function listRuns(caller: Caller, request: RunsRequest): Promise<PlaybookRuns> {
  const { project, name, status, offset, limit } = request;
  return inSnapshot(caller, async (reader) => {
    requireRight(reader.actor, 'read', project);
    const where = { project, playbook: name, status };
    const total = await reader.db.playbookRun.count({ where });
    if (total === 0) await requirePlaybook(reader.db, request);
    return { runs: await findRunViews(reader, { where, skip: offset, take: limit }), total };
  });
}

export async function findRunViews(
  { db, publicUrl }: Reader,
  query: Pick<Prisma.PlaybookRunFindManyArgs, 'where' | 'skip' | 'take'>,
): Promise<PlaybookRunView[]> {
  const rows = await db.playbookRun.findMany({
    ...query,
    orderBy: { sequence: 'desc' },
    include: { goal: true },
  });
  const spends = await readSpends(
    db,
    rows.flatMap(({ goal }) => goal ?? []),
  );
  return rows.map(({ goal, ...row }) => {
    const run = runOf(row);
    const progress = goal && {
      title: goal.title,
      url: goalUrl(publicUrl, goal.id),
      status: GoalStatus.parse(goal.status),
      outcome: Outcome.nullable().parse(goal.outcome),
      reason: goal.reason,
      usd: usdOf(spends.get(goal.id)?.microUsd ?? 0),
    };
    return { ...run, startedBy: describeCause(run.cause), progress };
  });
}

async function summaryOf(
  reader: Reader,
  { playbook, version }: PlaybookInForce,
): Promise<PlaybookSummary> {
  const { db, actor, publicUrl } = reader;
  const { project, name, description = null, overlap } = playbook;
  const triggers = playbook.triggers.map((trigger) => triggerView(trigger, playbook, publicUrl));
  const pause = await pauseOn(db, { project, agent: '', playbook: name });
  const [lastRun = null] = await findRunViews(reader, {
    where: { project, playbook: name },
    take: 1,
  });
  return {
    project,
    name,
    description,
    url: playbookUrl(publicUrl, playbook),
    version,
    overlap,
    triggers,
    nextAt: triggers.flatMap(({ nextAt }) => nextAt ?? []).sort()[0] ?? null,
    paused: pause && pauseView(pause, actor),
    lastRun,
    canRun: whyNot(actor, 'operate', project) === null,
  };
}

function triggerView(
  trigger: Trigger,
  { project, name }: Playbook,
  publicUrl: string,
): TriggerView {
  const { cron, timezone, webhook, after, when = null } = trigger;
  const plain = { when, nextAt: null, url: null };
  if (webhook) {
    const text = `A webhook, signed as ${webhook.verify === 'github' ? 'GitHub' : 'Standard Webhooks'} does`;
    return {
      ...plain,
      kind: 'webhook',
      text,
      url: hookUrl(publicUrl, { project, kind: 'playbook', name }),
    };
  }
  if (after) return { ...plain, kind: 'after', text: `After "${after}" is adopted` };
  const nextMs = nextSlot({ cron, timezone }, Date.now());
  const nextAt = nextMs === null ? null : new Date(nextMs).toISOString();
  return { ...plain, kind: 'cron', text: describeSchedule({ cron, timezone }), nextAt };
}
