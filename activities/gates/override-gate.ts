import type { GoalRow, Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Gate } from '@countersign/workflows/protocol/gate';
import { describeDenial } from '@countersign/workflows/rules/gate-rules';
import { type Actor, EVERY_PROJECT, whyNot } from '@countersign/workflows/rules/rights';
import { isOrganizationWide } from '../definitions/definition-rights';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { type Caller, requireRight } from '../people/actor';
import { readSettings } from '../settings/read-settings';
import { approveGate } from './approve-gate';
import { reportStaleChange, requireChoice, requireDigest, whyClosed } from './cast-vote';
import { wakeGate } from './close-gate';
import { withGate } from './find-gate';
import { currentDenial } from './judge-again';
import { strikeVoidVotes } from './settle-gate';
import { readStanding, type Standing } from './standing';

/** An admin approves in place of the people whom the rules ask. It cannot beat a deny. */
export async function overrideGate(
  { db, actor }: Caller,
  input: { id: string; digest: string; choice?: string; reason: string },
): Promise<void> {
  const reason = input.reason.trim();
  const after = await withGate(db, input.id, async (tx, row, goal) => {
    const { id, project, digest, goalId } = row;
    requireRight(actor, 'administer', project);
    if (reason === '') {
      throw new CountersignError('invalid', 'An override needs a reason, which stays on record.');
    }
    const seen = await readStanding(tx, row);
    requireDigest(seen.gate, input.digest);
    const obstacle = await whyNoOverride(tx, actor, seen, goal);
    if (obstacle) throw obstacle;
    const choice = requireChoice(seen.gate, input.choice);
    const denial = await currentDenial(tx, row, seen.gate);
    if (denial) {
      const message = `An override cannot beat a deny. ${describeDenial(denial)}`;
      throw new CountersignError('forbidden', message);
    }

    await lockAdminChain(tx);
    const content = { version: 1, project, gate: id, goal: goalId, digest, reason };
    await recordAdminAct(tx, { type: 'gate.overridden', actor: actor.person.id, content });
    const override = { by: actor.person, choice, reason, at: new Date().toISOString() };
    const standing = await strikeVoidVotes(tx, seen);
    await wakeGate(tx, row);
    return approveGate(tx, standing, { status: 'approved', override, choice }, actor.person.id);
  });
  await reportStaleChange(db, after);
}

export async function whyNoOverride(
  db: Transaction,
  actor: Actor,
  { row, gate }: Standing,
  goal: GoalRow | null,
): Promise<CountersignError | null> {
  // A borrowed token may administer, and may not vote.
  const lacksRight =
    whyNot(actor, 'administer', reachOf(gate, row.project)) ?? whyNot(actor, 'vote', row.project);
  if (lacksRight) return new CountersignError('forbidden', lacksRight);
  const closed = whyClosed(row, goal);
  if (closed) return new CountersignError('conflict', closed);
  if (row.kind === 'question') {
    return new CountersignError('refused', 'A question needs an answer, so it takes no override.');
  }
  if ((await readSettings(db)).override) return null;
  const message = 'Overrides are switched off in the settings, so the gate needs its approvers.';
  return new CountersignError('forbidden', message);
}

/** The settings are kept in one project, and are not that project's admin's to wave through. */
function reachOf({ request }: Gate, project: string): string {
  const changes = request.kind === 'change' ? request.changes : [];
  const touched = changes.flatMap(({ before, after }) => [before, after]);
  return touched.some((side) => side && isOrganizationWide(side)) ? EVERY_PROJECT : project;
}
