import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GateRequest } from '@countersign/workflows/protocol/gate';
import { Submission } from '@countersign/workflows/protocol/goal';
import type { Person } from '@countersign/workflows/protocol/primitives';
import type { Remedy } from '@countersign/workflows/protocol/suggestion';
import { whyNot } from '@countersign/workflows/rules/rights';
import { chooseRoster } from '../definitions/roster';
import { storeChanges } from '../definitions/store-changes';
import { storeGoal } from '../goals/submit-goal';
import { findActor } from '../people/actor';

export type ChangeRequest = Extract<GateRequest, { kind: 'change' }>;

/** Does what an approved `change` gate asked. Needs the admin chain's lock. */
export async function carryOut(
  tx: Transaction,
  requester: Person,
  request: ChangeRequest,
): Promise<void> {
  const { project, changes, suggestion } = request;
  if (suggestion?.remedy.kind !== 'tool') return storeChanges(tx, requester.id, changes);
  const { id, remedy } = suggestion;
  const goalId = await storeGoal(tx, requester, submissionOf(project, remedy), `suggestion/${id}`);
  await tx.suggestion.update({ where: { id }, data: { goalId } });
}

/** Why a suggestion cannot be carried out now; `null` if it can. Its gate stands in for an admin. */
export async function whyNotCarriedOut(
  tx: Transaction,
  requester: Person,
  { project, suggestion }: ChangeRequest,
): Promise<string | null> {
  const row = await tx.suggestion.findUniqueOrThrow({ where: { id: suggestion?.id } });
  const where = { project_kind_name: { project, kind: 'watch', name: row.watch } };
  if ((await tx.definition.findUnique({ where }))?.digest !== row.definition) {
    return `Nothing was changed. The Watch "${row.watch}" has changed since this was suggested.`;
  }
  if (row.status === 'stale') {
    return 'Nothing was changed. It would silence a report that has since been marked useful.';
  }
  const actor = await findActor(tx, requester.id);
  if (!actor || whyNot(actor, 'operate', project)) {
    return `Nothing was changed. ${requester.email}, who accepted it, no longer may. Accept it again.`;
  }
  if (suggestion?.remedy.kind !== 'tool') return null;
  try {
    await chooseRoster(tx, submissionOf(project, suggestion.remedy));
    return null;
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    return `No Goal was started. ${error.message}`;
  }
}

function submissionOf(
  project: string,
  { title, brief, agent }: Extract<Remedy, { kind: 'tool' }>,
): Submission {
  return Submission.parse({ kind: 'goal', project, title, brief, ...(agent && { agent }) });
}
