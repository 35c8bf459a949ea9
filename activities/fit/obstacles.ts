import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal, RosterEntry } from '@countersign/workflows/protocol/goal';
import type { Candidate } from '@countersign/workflows/rules/fit/field';
import { preflightMember } from '../goals/preflight';
import { evaluateCondition } from '../policy/condition';
import { factsOfSubmission } from '../policy/facts';
import { nameIn } from '../policy/judge';
import { governs, readPolicies } from '../policy/read-policies';
import type { Dependencies } from '../service/dependencies';
import { inEveryRole } from './read-situation';

/** A Goal that has its base, and no roster yet. */
export type Unstaffed = Omit<Goal, 'roster' | 'reviewer'>;

/** What would stop this Goal if it had this agent: the preflight, or a rule that denies. */
export async function obstaclesOf(
  dependencies: Dependencies,
  goal: Unstaffed,
  entry: RosterEntry,
): Promise<Candidate['obstacles']> {
  try {
    await preflightMember(dependencies, entry, goal.budget);
  } catch (error) {
    if (error instanceof CountersignError) return inEveryRole(error.message);
    throw error;
  }
  return deniedRoles(dependencies.db, { ...goal, roster: [entry], reviewer: null });
}

/** Variables that only the finished work has. `goal.checks` is not one of them. */
const aboutTheWork = /(?<![.\w])(?:checks|change|plan|review|spent)\b/;
const aboutTheWriter = /(?<![.\w])agent\b/;

/**
 * A rule is tried on a Goal that has only this agent. One that would deny the adoption whatever the
 * work turned out to be counts too, since that work would be paid for and thrown away.
 */
export async function deniedRoles(db: Transaction, goal: Goal): Promise<Candidate['obstacles']> {
  const { project } = goal.submission;
  const facts = factsOfSubmission(goal);
  const denials = (await readPolicies(db))
    .filter(({ policy }) => governs(policy, project))
    .flatMap(({ policy }) =>
      policy.rules.flatMap(({ name, effect, gates, when }) => {
        if (effect !== 'deny' || when === undefined || aboutTheWork.test(when)) return [];
        if (!gates.includes('submit') && !gates.includes('adopt')) return [];
        if (evaluateCondition(when, facts) !== true) return [];
        return [
          {
            when,
            reason: `The rule "${name}" of the policy "${nameIn(project, policy)}" denies it this Goal.`,
          },
        ];
      }),
    );
  const ofWriter = denials.find(({ when }) => aboutTheWriter.test(when))?.reason;
  const ofAnyone = denials.find(({ when }) => /\bgoal\.agents\b/.test(when))?.reason;
  return { writer: ofWriter ?? ofAnyone, proposer: ofWriter ?? ofAnyone, reviewer: ofAnyone };
}
