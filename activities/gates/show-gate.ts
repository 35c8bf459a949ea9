import type { GateView, Need } from '@countersign/workflows/protocol/views';
import { choicesOf } from '@countersign/workflows/rules/gate-wording';
import { seat } from '@countersign/workflows/rules/matching';
import { leadingCamp } from '@countersign/workflows/rules/tally';
import { findGoal } from '../goals/lock-goal';
import { type Caller, inSnapshot, requireRight } from '../people/actor';
import { whyNoVote } from './cast-vote';
import { readDecision } from './close-gate';
import { whoCanDecide } from './deciders';
import { findGate } from './find-gate';
import { contextOf } from './goal-context';
import { snoozesOf, summaryOf } from './list-gates';
import { whyNoOverride } from './override-gate';
import { readStanding, type Standing } from './standing';

export function showGate(caller: Caller, gateId: string): Promise<GateView> {
  return inSnapshot(caller, async (reader) => {
    const { db, actor } = reader;
    const row = await findGate(db, gateId);
    requireRight(actor, 'read', row.project);
    const snooze = await db.snooze.findFirst({ where: { gateId, ...snoozesOf(actor) } });
    const goal = row.goalId ? await findGoal(db, row.goalId) : null;
    const standing = await readStanding(db, row);
    const { gate, panel, votes, counted } = standing;
    const decision = await readDecision(db, row);
    const open = row.status === 'open';
    return {
      ...(await summaryOf(reader, standing, snooze)),
      ...(await contextOf(db, standing, goal)),
      choices: choicesOf(gate.request),
      cannotVote: whyNoVote(actor, standing, goal),
      canOverride: (await whyNoOverride(db, actor, standing, goal)) === null,
      asks: panel.asks,
      votes: open ? counted.filter(({ asks }) => asks.length > 0).map(({ vote }) => vote) : votes,
      needs: open ? needsOf(standing) : [],
      waitingFor: open ? await whoCanDecide(db, gateId) : [],
      stranded: open && row.stranded,
      rules: decision?.rules ?? [],
      reason: decision?.reason ?? null,
      override: decision?.override ?? null,
      choice: decision?.choice ?? null,
      supersedes: gate.supersedes,
    };
  });
}

function needsOf({ row, panel: { asks }, counted }: Standing): Need[] {
  const camp = leadingCamp(asks, counted);
  const seated = seat(
    asks.map((ask) => ask.quorum),
    camp.map((vote) => vote.asks),
  );
  return asks.map((ask, position) => {
    const signed = (seated[position] ?? []).flatMap((voter) => camp[voter]?.vote.by ?? []);
    const escalated = row.escalated.includes(position);
    return { ...ask, signed, missing: ask.quorum - signed.length, escalated };
  });
}
