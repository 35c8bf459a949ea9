import type { Budget } from '../protocol/budget';
import type { Contract, Grant } from '../protocol/contract';
import type { Duty } from '../protocol/duty';
import type { Goal } from '../protocol/goal';
import { WRITER } from '../protocol/member-names';
import type { Digest } from '../protocol/primitives';
import { limitsOf } from './budget-caps';
import { checkName } from './checks';
import { eventsOf, type Story } from './story';

export type Member = Contract['members'][number];

export function grantOf(goal: Goal): Grant {
  const { workspace, capabilities } = goal.submission;
  return { write: workspace?.write ?? null, hosts: workspace?.network ?? [], capabilities };
}

/** What a turn may touch. The story must hold the Contract, if one has been signed. */
export function grantFor(goal: Goal, story: Story, duty: Duty): Grant {
  const whole = grantOf(goal);
  switch (duty.kind) {
    case 'write':
      return memberIn(story, WRITER)?.grant ?? whole;
    case 'assist':
      return { ...(memberIn(story, duty.role)?.grant ?? whole), write: [] };
    case 'propose':
      return goal.submission.arena?.trial ? whole : { ...whole, write: [] };
    case 'trial':
      return whole;
    case 'challenge':
    case 'bid':
    case 'review':
      return { ...whole, write: [] };
  }
}

export function contractIn(story: Story): Contract | null {
  return eventsOf(story, 'contract.signed').at(-1)?.content ?? null;
}

export function memberIn(story: Story, role: string): Member | null {
  return contractIn(story)?.members.find((member) => member.role === role) ?? null;
}

export function artifactTypeOf(goal: Goal): 'patch' | 'file' {
  return goal.base.repository === null ? 'file' : 'patch';
}

/** The writer or the arena's agents, then those who take over. */
export function writersOf({ roster, reviewer, submission }: Goal): string[] {
  const { team, agent, fallback } = submission;
  if (agent && team?.length) return [agent, ...fallback];
  return roster.map((entry) => entry.agent.name).filter((name) => name !== reviewer);
}

/** A Goal with no arena needs no bidding: its Contract follows from the Goal itself. */
export function contractFor(goal: Goal, digest: Digest): Contract {
  const { submission } = goal;
  const [writer = '', ...takeover] = writersOf(goal);
  const inputs = submission.attach.map((attachment) => attachment.digest);
  const team = (submission.team ?? []).map(
    ({ fallback, budget, ...part }): Member => ({
      ...part,
      takeover: fallback,
      inputs,
      artifacts: ['report'],
      evidence: [],
      grant: { ...grantOf(goal), write: [] },
      budget: memberBudget(goal, budget),
    }),
  );
  return {
    version: 1,
    goal: digest,
    members: [
      ...team,
      {
        agent: writer,
        role: WRITER,
        scope: '',
        dependsOn: team.map(({ role }) => role),
        takeover,
        inputs,
        artifacts: [artifactTypeOf(goal)],
        evidence: submission.done.checks.map(checkName),
        grant: grantOf(goal),
        budget: memberBudget(goal),
      },
    ],
    proposal: null,
    writer,
    reviewer: goal.reviewer,
    takeover,
    gates: ['adopt'],
    stop: { repairs: submission.repairs, deadlineAt: goal.deadlineAt },
  };
}

function memberBudget({ budget, submission }: Goal, own = submission.budget.perAgent): Budget {
  const share = limitsOf(own ?? {});
  return {
    microUsd: share.microUsd ?? budget.microUsd,
    tokens: share.tokens ?? budget.tokens,
    timeMs: share.timeMs ?? budget.timeMs,
    turns: share.turns ?? budget.turns,
    calls: share.calls ?? budget.calls,
  };
}
