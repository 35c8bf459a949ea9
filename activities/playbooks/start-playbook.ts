import type { Database, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Attachment } from '@countersign/workflows/protocol/goal';
import type { Cause } from '@countersign/workflows/protocol/playbook-origin';
import type { PlaybookAddress, PlaybookRun } from '@countersign/workflows/protocol/playbook-views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { newId } from '../service/ids';
import { countFailure } from './failures';
import { hindranceTo } from './hindrance';
import { readInputs } from './inputs';
import { launch, prepareLaunch } from './launch';
import { heldByOverlap, makeWay } from './overlap';
import { requirePlaybook } from './read-playbooks';
import { type RunOrder, type RunRow, runOf, withPlaybook } from './runs';

export interface Start extends PlaybookAddress {
  key: string;
  inputs: Record<string, unknown>;
  cause: Cause;
  /** Records a skip for this reason, and starts nothing. */
  skip?: string;
  /** What it takes over from the Goal that it follows. */
  inherited?: { watch: string | null; attach: Attachment[] };
}

type Result = Pick<RunRow, 'status' | 'reason' | 'pending' | 'goalId'> & { strike?: boolean };

/**
 * The same key gives the same run, except that one which a Watch asked for and was skipped is tried
 * again. Only a person's bad start throws: any other is recorded as a skip.
 */
export function startPlaybook(db: Database, start: Start): Promise<PlaybookRun> {
  return withPlaybook(db, start, async (tx) => {
    const { project, name: playbook, key, cause } = start;
    const identity = { project, playbook, kind: cause.kind, key };
    const earlier = await tx.playbookRun.findUnique({
      where: { project_playbook_kind_key: identity },
    });
    if (earlier && !(earlier.status === 'skipped' && cause.kind === 'watch')) return runOf(earlier);

    const id = earlier?.id ?? newId('run');
    const data = await tryToStart(tx, id, start);
    const create = { id, ...identity, ...data };
    const row = await tx.playbookRun.upsert({ where: { id }, create, update: data });
    if (data.strike) await countFailure(tx, start, data.reason ?? '');
    return runOf(row);
  });
}

async function tryToStart(
  tx: Transaction,
  run: string,
  start: Start,
): Promise<Result & Pick<RunRow, 'version' | 'digest'> & { order: RunOrder }> {
  const { cause, inherited } = start;
  const watch = cause.kind === 'watch' ? cause.watch : (inherited?.watch ?? null);
  const order: RunOrder = { version: 1, cause, watch, inputs: {}, attach: inherited?.attach ?? [] };
  const known: Pick<RunRow, 'version' | 'digest'> = { version: null, digest: null };
  const ending = (result: Result): Result & typeof known & { order: RunOrder } => ({
    ...known,
    order,
    ...result,
  });
  try {
    const found = await requirePlaybook(tx, start);
    Object.assign(known, { version: found.version, digest: found.digest });
    if (start.skip) return ending(skipped(start.skip));
    order.inputs = readInputs(found.playbook, start.inputs);
    const hindrance = await hindranceTo(tx, start, watch);
    if (hindrance) return ending(skipped(hindrance));
    const ready = await prepareLaunch(tx, found, { run, order });
    const held = await heldByOverlap(tx, found.playbook);
    if (held) return ending({ ...held, goalId: null, pending: held.status === 'queued' });
    await makeWay(tx, found.playbook, ready.requester);
    return ending(await launch(tx, ready));
  } catch (error) {
    if (cause.kind === 'person') throw error;
    return ending(skippedFor(error));
  }
}

export function skipped(reason: string): Result {
  return { status: 'skipped', reason: visibleLine(reason, 2000), goalId: null, pending: false };
}

/** Bad inputs are the sender's fault, and must not let an outsider pause the Playbook. */
export function skippedFor(error: unknown): Result {
  if (!(error instanceof CountersignError)) throw error;
  return { ...skipped(error.message), strike: ['refused', 'forbidden'].includes(error.code) };
}
