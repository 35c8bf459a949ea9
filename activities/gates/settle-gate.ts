import type { GateRow, Transaction } from '@countersign/prisma/client';
import type { Escalation } from '@countersign/workflows/protocol/gate';
import { escalationsLeft, reminderDueMs } from '@countersign/workflows/rules/gate-timers';
import { leadingCamp, tally, unmetAsks } from '@countersign/workflows/rules/tally';
import { announce } from '../channels/announce';
import { approveGate } from './approve-gate';
import { closeGate } from './close-gate';
import { recordAtGate } from './record-at-gate';
import { readStanding, type Standing, unreachableAsks } from './standing';

/**
 * Does all that is due at a gate, under its lock, and answers the gate as it then is. A vote, a
 * timer and a change of people all come here, so they cannot disagree. Expiry never approves.
 */
export async function settleGate(
  tx: Transaction,
  row: GateRow,
  nowMs: number,
  actor?: string,
): Promise<GateRow> {
  if (row.status !== 'open') return row;
  if (row.expiresAt.getTime() <= nowMs) return closeGate(tx, row, { status: 'expired' });
  const standing = await strikeVoidVotes(tx, await readStanding(tx, row));
  const { panel, counted } = standing;
  const status = tally(panel.asks, counted);
  const camp = leadingCamp(panel.asks, counted);
  if (status === 'approved' || status === 'answered') {
    return approveGate(tx, standing, { status, choice: camp[0]?.choice }, actor);
  }
  if (status !== 'open') return closeGate(tx, row, { status }, actor);

  const unmet = unmetAsks(panel.asks, camp);
  const unreachable = await unreachableAsks(tx, standing);
  const left = escalationsLeft(panel.asks, row);
  const stuck = left.filter(({ position }) => unreachable.includes(position));
  const late = left.filter(({ position, dueMs }) => dueMs <= nowMs && unmet.includes(position));
  if (stuck.length > 0 || late.length > 0) {
    const positions = (stuck.length > 0 ? stuck : late).map(({ position }) => position);
    await escalate(tx, standing, stuck.length > 0 ? 'unreachable' : 'time', positions);
    const data = { escalated: { push: positions } };
    // Each ask escalates once, which bounds this.
    return settleGate(tx, await tx.gate.update({ where: { id: row.id }, data }), nowMs, actor);
  }

  const stranded = unreachable.length > 0;
  const marked =
    stranded === row.stranded
      ? row
      : await tx.gate.update({ where: { id: row.id }, data: { stranded } });
  if (stranded && !row.stranded) await escalate(tx, standing, 'stranded', unreachable);
  return reminderDueMs(panel.asks, row) <= nowMs ? remind(tx, marked, nowMs) : marked;
}

/** A void vote stays void: whoever regains the right must vote again. */
export async function strikeVoidVotes(tx: Transaction, standing: Standing): Promise<Standing> {
  const { row } = standing;
  for (const { vote } of standing.counted.filter(({ asks }) => asks.length === 0)) {
    await tx.vote.delete({ where: { gateId_userId: { gateId: row.id, userId: vote.by.id } } });
    const content = { version: 1, gate: row.id, ...vote } as const;
    await recordAtGate(tx, row, crypto.randomUUID(), { type: 'vote.voided', content });
  }
  const counted = standing.counted.filter(({ asks }) => asks.length > 0);
  return { ...standing, counted, votes: counted.map(({ vote }) => vote) };
}

async function escalate(
  tx: Transaction,
  { row, panel }: Standing,
  cause: Escalation['cause'],
  positions: number[],
): Promise<void> {
  const asks = panel.asks.filter((_ask, position) => positions.includes(position));
  const content: Escalation = {
    version: 1,
    gate: row.id,
    cause,
    rules: asks.map(({ policy, rule, ruleVersion }) => ({ policy, rule, ruleVersion })),
    to: cause === 'stranded' ? [] : [...new Set(asks.flatMap((ask) => ask.escalate?.to ?? []))],
  };
  await recordAtGate(tx, row, crypto.randomUUID(), { type: 'gate.escalated', content });
  await announce(tx, { type: 'gate.escalated', project: row.project, gateId: row.id });
}

async function remind(tx: Transaction, row: GateRow, nowMs: number): Promise<GateRow> {
  const { id, project } = row;
  const number = row.reminders + 1;
  const content = { version: 1, gate: id, number } as const;
  await recordAtGate(tx, row, `${id}/${number}`, { type: 'gate.reminded', content });
  await announce(tx, { type: 'gate.reminded', project, gateId: id });
  return tx.gate.update({
    where: { id },
    data: { reminders: number, remindedAt: new Date(nowMs) },
  });
}
