import { isAbsolute } from 'node:path';
import type { Transaction } from '@countersign/prisma/client';
import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import { limits } from '@countersign/workflows/protocol/limits';
import type { Explains, Origin } from '@countersign/workflows/protocol/playbook-origin';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { limitsOf } from '@countersign/workflows/rules/budget-caps';
import { whyNot } from '@countersign/workflows/rules/rights';
import { requireConnections } from '../connections/of-goal';
import { chooseRoster } from '../definitions/roster';
import { compilePattern } from '../expressions/pattern';
import { record } from '../ledger/chain';
import { currentTrace } from '../monitoring/observe';
import { enqueue } from '../outbox/outbox';
import { type Caller, requireRight } from '../people/actor';
import { requireProject } from '../people/projects';
import { newId } from '../service/ids';
import { requireListed } from '../settings/require-listed';

/** Stores the Goal and answers its id. The same `key` in a project gives the same Goal. */
export async function submitGoal(
  { db, actor }: Caller,
  submission: Submission,
  key?: string,
): Promise<string> {
  const { project } = submission;
  requireRight(actor, 'operate', project);
  if (whyNot(actor, 'administer', project)) await requireListed(db, submission);
  const earlier = key === undefined ? null : await byKey(db, project, key);
  if (earlier) return earlier.id;
  await refuseWhatCannotWork(db, submission);
  return db.$transaction((tx) => storeGoal(tx, actor.person, submission, key));
}

/** For a submission that has been checked. */
export async function storeGoal(
  tx: Transaction,
  by: Person,
  submission: Submission,
  key?: string,
  { origin, explains }: { origin?: Origin; explains?: Explains } = {},
): Promise<string> {
  const { project, title, budget, deadline } = submission;
  const id = newId('goal');
  await requireProject(tx, project, by.id);
  const { count } = await tx.goal.createMany({
    skipDuplicates: true,
    data: {
      id,
      project,
      key,
      title,
      playbook: origin?.playbook,
      watch: (origin ?? explains)?.watch ?? '',
      requesterId: by.id,
      trace: currentTrace(),
      local: isLocal(submission),
      limitMicroUsd: Math.round(budget.usd * MICRO_USD_PER_USD),
      limitTokens: budget.tokens,
      limitTimeMs: durationMs(budget.time),
      limitTurns: budget.turns,
      limitCalls: budget.calls,
      limitPerAgent: budget.perAgent && limitsOf(budget.perAgent),
      deadlineAt: deadline ? new Date(Date.now() + durationMs(deadline)) : null,
    },
  });
  const rival = count === 0 ? await byKey(tx, project, key ?? '') : null;
  if (rival) return rival.id;
  const content = {
    version: 1,
    by,
    submission,
    ...(origin && { origin }),
    ...(explains && { explains }),
  } as const;
  await record(tx, id, 0, { type: 'goal.submitted', content }, by.id);
  await enqueue(tx, 'start', { id, run: 0 });
  return id;
}

function byKey(db: Transaction, project: string, key: string): Promise<{ id: string } | null> {
  return db.goal.findFirst({ where: { project, key }, select: { id: true } });
}

/** The part of the preflight that needs no worker, and so can answer at once. */
export async function refuseWhatCannotWork(db: Transaction, submission: Submission): Promise<void> {
  const { project, workspace, dirty, done, attach } = submission;
  if (Buffer.byteLength(JSON.stringify(submission)) > limits.definitionFileBytes) {
    const message = 'A Goal may be 1 MB at most. Move long text into a file under `attach`.';
    throw new CountersignError('too_large', message);
  }
  if (!workspace?.git && (workspace?.ref || dirty)) {
    const message = 'A `ref` or --dirty needs a repository. Add `workspace.git`.';
    throw new CountersignError('invalid', message, { field: 'workspace.git' });
  }
  if (new Set(attach.map(({ name }) => name)).size < attach.length) {
    throw new CountersignError('invalid', 'Two attachments have the same name. Rename one.', {
      field: 'attach',
    });
  }
  for (const check of done.checks) if (check.expect) compilePattern(check.expect);
  await chooseRoster(db, submission);
  await requireConnections(db, { submission });

  const uploads = [
    ...new Set([...attach.map(({ digest }) => digest), ...(dirty ? [dirty.patch] : [])]),
  ];
  if ((await db.upload.count({ where: { project, digest: { in: uploads } } })) < uploads.length) {
    const message =
      'The Goal names content that was not uploaded to its project. Upload each file first.';
    throw new CountersignError('refused', message, { field: 'attach' });
  }
}

function isLocal({ workspace, adopt }: Submission): boolean {
  const git = workspace?.git;
  if (!git || isAbsolute(git) || git.startsWith('file:')) return true;
  return adopt?.some(({ capability }) => capability === 'files.export') ?? false;
}
