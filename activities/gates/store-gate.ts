import type { GateRow, Transaction } from '@countersign/prisma/client';
import type { Gate, GateOption, GateRequest } from '@countersign/workflows/protocol/gate';
import type { Facts } from '@countersign/workflows/protocol/policy';
import type { Person } from '@countersign/workflows/protocol/primitives';
import type { Ask, Verdict } from '@countersign/workflows/protocol/verdict';
import { lifetimeMs } from '@countersign/workflows/rules/gate-timers';
import { announce } from '../channels/announce';
import { putObject } from '../ledger/blobs';
import { digestOf } from '../ledger/digest';
import { newId } from '../service/ids';
import { closeGate } from './close-gate';
import { recordAtGate } from './record-at-gate';
import { settleGate } from './settle-gate';

export interface Draft {
  place: Pick<GateRow, 'goalId' | 'run' | 'project' | 'title'>;
  request: GateRequest;
  requester: Person;
  facts: Facts;
  verdict: Verdict;
  /** Asked in place of a verdict that may not stand by itself. */
  instead: Ask | null;
  options?: GateOption[];
  supersedes: string | null;
  deadlineInMs: number | null;
}

/** Records a gate, and then asks its approvers or closes it as the rules say. Needs its lock. */
export async function storeGate(tx: Transaction, draft: Draft): Promise<GateRow> {
  const { place, request, requester, verdict, instead, supersedes } = draft;
  const asked = verdict.effect === 'ask' ? verdict.asks : [];
  const asks = instead ? [instead] : asked;
  const nowMs = Date.now();
  const awaitsRenewal = request.kind === 'budget' && request.scope !== undefined;
  const waitMs = Math.min(
    lifetimeMs(asks, awaitsRenewal),
    draft.deadlineInMs ?? Number.POSITIVE_INFINITY,
  );
  const gate: Gate = {
    version: 1,
    id: newId('gate'),
    digest: digestOf(request),
    request,
    asks,
    options: draft.options ?? [],
    supersedes,
    expiresAt: new Date(nowMs + waitMs).toISOString(),
    requester,
    facts: await putObject(tx, draft.facts),
    verdict,
  };
  const { id, digest, expiresAt } = gate;
  const actor = place.goalId ? undefined : requester.id;
  const content = await recordAtGate(tx, place, id, { type: 'gate.opened', content: gate }, actor);
  const openedAt = new Date(nowMs);
  const panel = digestOf({ asks, requester });
  const row = await tx.gate.create({
    data: { id, ...place, kind: request.kind, digest, content, panel, openedAt, expiresAt },
  });
  if (verdict.effect === 'ask' || instead) {
    await announce(tx, { type: 'gate.opened', project: place.project, gateId: id });
    return settleGate(tx, row, nowMs);
  }
  const { rules } = verdict;
  return verdict.effect === 'allow'
    ? closeGate(tx, row, { status: 'approved', rules, ...verdict.chosen })
    : closeGate(tx, row, { status: 'rejected', rules, reason: verdict.reason });
}
