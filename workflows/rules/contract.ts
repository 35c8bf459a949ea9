import type { Budget } from '../protocol/budget';
import type { Contract, Grant } from '../protocol/contract';
import type { Goal } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import { limitsOf } from './budget-caps';
import { checkName } from './checks';

export function grantOf(goal: Goal): Grant {
  const { workspace, capabilities } = goal.submission;
  return { write: workspace?.write ?? null, hosts: workspace?.network ?? [], capabilities };
}

export function artifactTypeOf(goal: Goal): 'patch' | 'file' {
  return goal.base.repository === null ? 'file' : 'patch';
}

/** A Goal for one agent needs no bidding: its Contract follows from the Goal itself. */
export function contractFor(goal: Goal, digest: Digest): Contract {
  const { submission } = goal;
  const [writer = '', ...takeover] = goal.roster.map((entry) => entry.agent.name);
  return {
    version: 1,
    goal: digest,
    members: [
      {
        agent: writer,
        role: 'writer',
        scope: '',
        dependsOn: [],
        takeover,
        inputs: submission.attach.map((attachment) => attachment.digest),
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

function memberBudget({ budget, submission }: Goal): Budget {
  const share = limitsOf(submission.budget.perAgent ?? {});
  return {
    microUsd: share.microUsd ?? budget.microUsd,
    tokens: share.tokens ?? budget.tokens,
    timeMs: share.timeMs ?? budget.timeMs,
    turns: share.turns ?? budget.turns,
    calls: share.calls ?? budget.calls,
  };
}
