import { CancellationScope, proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { Digest } from '../protocol/primitives';
import type { Exhausted, Held, TurnReport } from '../rules/delivery';
import { afterMember, type MemberTurn, startNext, type Team } from '../rules/team';
import { bookkeeping } from '../run/activity-options';
import type { Run } from '../run/to-receipt';
import type { TeamActivities } from './activities';
import { takeSpareTurn } from './spare-turn';

interface Taken {
  turn: MemberTurn;
  report: TurnReport | Exhausted | Held;
}

export const { assignRole } = proxyActivities<TeamActivities>(bookkeeping);

/** Starts each member's turn as soon as it can start, until none is at work. */
export async function workAsTeam(run: Run, start: Team, artifact: Digest | null): Promise<Team> {
  const working = new CancellationScope();
  const underWay = new Map<string, Promise<Taken>>();
  let team = start;
  let isLong = false;
  try {
    for (;;) {
      const next = isLong ? null : startNext(team);
      if (next) {
        team = next.team;
        const taken = working.run(() => assist(run, next.turn, artifact));
        underWay.set(next.turn.role, taken);
        continue;
      }
      if (underWay.size === 0) return team;
      const { turn, report } = await Promise.race(underWay.values());
      underWay.delete(turn.role);
      team = afterMember(team, turn, report);
      // A long history goes back to the main loop, once the turns under way have ended.
      isLong = workflowInfo().continueAsNewSuggested;
    }
  } finally {
    // None may outlive this call: a Receipt must not be written while an agent is at work.
    working.cancel();
    await Promise.allSettled(underWay.values());
  }
}

async function assist(run: Run, turn: MemberTurn, artifact: Digest | null): Promise<Taken> {
  const { role, agent, number } = turn;
  await assignRole({ goalId: run.goalId, agent, role });
  const duty = { kind: 'assist', role } as const;
  return { turn, report: await takeSpareTurn(run, { number, agent, duty, artifact }) };
}
