import type { GateRow, Transaction } from '@countersign/prisma/client';
import type { Override } from '@countersign/workflows/protocol/gate';
import type { Person } from '@countersign/workflows/protocol/primitives';
import { artifactIn } from '@countersign/workflows/rules/story';
import { whyStale } from '../definitions/store-changes';
import { recordAttestation } from '../effects/attestation';
import { carryOut, whyNotCarriedOut } from '../improvement/carry-out';
import { readStory, record } from '../ledger/chain';
import { closeGate } from './close-gate';
import { currentDenial } from './judge-again';
import type { Standing } from './standing';
import { isWayOut } from './way-out';

interface Approval {
  status: 'approved' | 'answered';
  override?: Override;
  choice?: string;
}

/** Closes a gate that people have signed for, unless a rule has come to deny it meanwhile. */
export async function approveGate(
  tx: Transaction,
  standing: Standing,
  approval: Approval,
  actor?: string,
): Promise<GateRow> {
  const { row, gate, requester } = standing;
  const { request } = gate;
  const denial = isWayOut(gate) ? null : await currentDenial(tx, row, gate);
  if (denial) {
    const { rules, reason } = denial;
    return closeGate(tx, row, { status: 'rejected', rules, reason });
  }
  const stale =
    request.kind === 'change' &&
    (await (request.suggestion
      ? whyNotCarriedOut(tx, requester, request)
      : whyStale(tx, requester, request.changes)));
  if (stale) return closeGate(tx, row, { status: 'cancelled', reason: stale });

  const closed = await closeGate(tx, row, approval, actor);
  if (request.kind === 'change') await carryOut(tx, requester, request);
  const { override, choice } = approval;
  const signers = override ? [override] : standing.votes.filter((vote) => vote.choice === choice);
  const people = signers.map(({ by }) => by);
  await recordAcceptance(tx, standing, people, override);
  if (request.kind === 'unknown' && row.goalId) {
    await recordAttestation(tx, row.goalId, request, { people, choice });
  }
  return closed;
}

async function recordAcceptance(
  tx: Transaction,
  { row: { id, goalId, digest }, gate: { request } }: Standing,
  people: Person[],
  override: Override | undefined,
): Promise<void> {
  if (request.kind !== 'adopt' || !goalId) return;
  const story = await readStory(tx, goalId, ['artifact.published']);
  const artifact = artifactIn(story, request.plan.artifact);
  if (!artifact) return;
  const names = people.map((person) => person.name).join(', ');
  await record(tx, goalId, id, {
    type: 'evidence.recorded',
    content: {
      version: 1,
      level: 'accepted',
      kind: 'approval',
      name: 'approval',
      artifact: artifact.digest,
      tree: artifact.tree,
      source: people.map((person) => person.email).join(', '),
      method: `${override ? 'an override' : 'a vote'} on ${digest}`,
      passed: true,
      detail: `${names} approved it${override ? ' by override' : ''}.`,
      run: null,
    },
  });
}
