import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import {
  Suggestion,
  type SuggestionStatus,
  type SuggestionView,
} from '@countersign/workflows/protocol/suggestion';
import { withParameters } from '@countersign/workflows/rules/watch/parameters';
import { changeTo } from '../definitions/store-changes';
import { closeGate, wakeGate } from '../gates/close-gate';
import { storeGate } from '../gates/store-gate';
import { lockAdminChain } from '../ledger/chain';
import { type Caller, requireRight } from '../people/actor';
import { factsOfChange } from '../policy/facts';
import { judge } from '../policy/judge';
import { findWatch } from '../watches/find-watch';
import { type ChangeRequest, carryOut, whyNotCarriedOut } from './carry-out';
import { viewsOf } from './list-suggestions';
import { statusOf, type WithGate, withGates } from './status';

const refusals: Partial<Record<SuggestionStatus, string>> = {
  stale:
    'This suggestion is stale: the Watch or its feedback has changed since it was made. If the gap is still there, a new one follows.',
  dismissed:
    'This suggestion was dismissed. To make the change after all, edit the Watch and apply it.',
};

/** Opens its `change` gate. Accepting it again while that is open or approved changes nothing. */
export async function acceptSuggestion(
  caller: Caller,
  { id, agent }: { id: string; agent?: string },
): Promise<SuggestionView> {
  const { person } = caller.actor;
  let denial: string | undefined;
  const view = await answer(caller, id, async (tx, row, status) => {
    if (status === 'waiting' || status === 'accepted') return;
    const refusal = refusals[status];
    if (refusal) throw new CountersignError('conflict', refusal);
    const request = await requestOf(tx, row, person.id, agent);
    const why = await whyNotCarriedOut(tx, person, request);
    if (why) throw new CountersignError('refused', why);
    const { project, changes } = request;
    const facts = factsOfChange({ project, by: person, changes, suggested: true });
    const verdict = await judge(tx, { project, gate: 'change', facts });
    const place = { goalId: null, run: 0, project, title: Suggestion.parse(row.content).title };
    const gate = await storeGate(tx, {
      place,
      request,
      requester: person,
      facts,
      verdict,
      instead: null,
      supersedes: null,
      deadlineInMs: null,
    });
    await tx.suggestion.update({
      where: { id },
      data: { gateId: gate.id, by: person.name, answeredAt: new Date() },
    });
    if (verdict.effect === 'allow') await carryOut(tx, person, request);
    else if (verdict.effect === 'ask') await wakeGate(tx, gate);
    else denial = verdict.reason;
  });
  // Thrown after the commit, so that the denial stays on record.
  if (denial) throw new CountersignError('forbidden', `Nothing was changed. ${denial}`);
  return view;
}

/** If it waits at a gate, the gate is cancelled. */
export function dismissSuggestion(caller: Caller, id: string): Promise<SuggestionView> {
  const { person } = caller.actor;
  return answer(caller, id, async (tx, { gateId, gateStatus }, status) => {
    if (status === 'dismissed') return;
    if (status === 'accepted') {
      throw new CountersignError(
        'conflict',
        'This suggestion has been carried out. To undo it, apply the Watch as it was, or cancel its Goal.',
      );
    }
    if (gateId && gateStatus === 'open') {
      const gate = await tx.gate.findUniqueOrThrow({ where: { id: gateId } });
      await closeGate(
        tx,
        gate,
        { status: 'cancelled', reason: `${person.email} dismissed the suggestion.` },
        person.id,
      );
      await wakeGate(tx, gate);
    }
    await tx.suggestion.update({
      where: { id },
      data: { status: 'dismissed', by: person.name, answeredAt: new Date() },
    });
  });
}

async function answer(
  caller: Caller,
  id: string,
  change: (tx: Transaction, row: WithGate, status: SuggestionStatus) => Promise<void>,
): Promise<SuggestionView> {
  const { db, actor } = caller;
  const unknown = new CountersignError(
    'not_found',
    `There is no suggestion "${id}". See those there are with: countersign watch suggestions`,
  );
  const where = { id, status: { not: 'none' } };
  const found = await db.suggestion.findFirst({ where });
  if (!found) throw unknown;
  const { project, watch: name } = found;
  requireRight(actor, 'operate', project);
  await db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    const [row] = await withGates(tx, await tx.suggestion.findMany({ where }));
    const inForce = await tx.definition.findUnique({
      where: { project_kind_name: { project, kind: 'watch', name } },
    });
    if (row) await change(tx, row, statusOf(row, inForce?.digest));
  });
  const [view] = await viewsOf(caller, project, await db.suggestion.findMany({ where }));
  if (!view) throw unknown;
  return view;
}

async function requestOf(
  tx: Transaction,
  row: WithGate,
  by: string,
  agent: string | undefined,
): Promise<ChangeRequest> {
  const { project } = row;
  const { remedy, ...rest } = Suggestion.parse(row.content);
  if (agent && remedy.kind !== 'tool') {
    throw new CountersignError(
      'invalid',
      'This suggestion changes a parameter, and needs no agent. Leave it out.',
    );
  }
  const watch = await findWatch(tx, { project, name: row.watch });
  const change = await changeTo(
    tx,
    withParameters(watch, remedy.kind === 'parameter' ? remedy.parameters : []),
  );
  const suggestion = { ...rest, remedy: { ...remedy, ...(agent && { agent }) } };
  return { kind: 'change', version: 1, project, by, changes: [change], suggestion };
}
