import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Watch } from '@countersign/workflows/protocol/watch';
import type { RoundRequest, RoundSummary } from '@countersign/workflows/protocol/watch-views';
import { isHeld } from '../definitions/is-held';
import { changeTo } from '../definitions/store-changes';
import { refuseComplaints } from '../definitions/validate';
import { digestOf } from '../ledger/digest';
import { pauseOfPipeline } from '../pause/paused';
import { type Caller, requireRight } from '../people/actor';
import { findWatch } from './find-watch';
import { askRound } from './rounds/ask-round';
import { showProgress } from './show-round';

/** Asks for a Round, and answers at once. */
export async function runWatch(caller: Caller, request: RoundRequest): Promise<RoundSummary> {
  const { db, actor } = caller;
  const { project, name, dryRun } = request;
  requireRight(actor, 'operate', project);
  const draft = request.draft && { ...request.draft, project, name };
  if (draft) await admitDraft(caller, draft, dryRun);
  else await findWatch(db, request);

  const paused = dryRun ? null : await pauseOfPipeline(db, { kind: 'watch', project, name });
  if (paused) {
    throw new CountersignError('refused', `${paused} Resume it first, or make a dry run.`);
  }
  const key = `${dryRun ? 'dry' : 'person'}/${request.key ?? crypto.randomUUID()}`;
  const id = await db.$transaction((tx) =>
    askRound(tx, { project, name, trigger: 'person', key, draft, dryRun }),
  );
  return showProgress(caller, id);
}

/** A draft's sources read files, run commands and are handed secrets, as an applied one's are. */
async function admitDraft(caller: Caller, draft: Watch, dryRun: boolean): Promise<void> {
  if (!dryRun) {
    throw new CountersignError('invalid', 'A draft can only be tried. Apply it, or add --dry-run.');
  }
  refuseComplaints(draft);
  const change = await changeTo(caller.db, draft);
  const inForce = change.before?.kind === 'watch' ? change.before.sources.map(reachOf) : [];
  const added = draft.sources.find((source) => !inForce.includes(reachOf(source)));
  if (!added) return;
  requireRight(caller.actor, 'administer', draft.project);
  if (!(await isHeld(caller, draft.project, [change]))) return;
  throw new CountersignError(
    'refused',
    `A rule covers changes to this Watch, so its source "${added.name}" is not read until one is approved. Apply the Watch first. A draft with the sources in force can be tried at any time.`,
  );
}

/** All of a source that says where it looks, and not how its rows are read. */
function reachOf({
  record,
  maxAge,
  minRecords,
  window,
  dates,
  ...reach
}: Watch['sources'][number]): string {
  return digestOf(reach);
}
