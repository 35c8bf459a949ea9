import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import { WRITER } from '@countersign/workflows/protocol/member-names';
import { type Complaint, fieldName } from '../documents/problem';

/** What is wrong with a `team` that was written out, and not assembled from bids. */
export function checkTeam({ team = [], arena, agent }: Submission): Complaint[] {
  if (team.length === 0) return [];
  if (arena || !agent) {
    return [{ field: ['team'], message: 'A team needs its writer under `agent`, and no `arena`' }];
  }
  return team.flatMap(({ role, dependsOn, ...member }, at) => {
    const earlier = team.slice(0, at).map((other) => other.role);
    const unknown = dependsOn.find((needed) => !earlier.includes(needed));
    return [
      (role === WRITER || earlier.includes(role)) && `The role "${role}" is taken. Rename it`,
      unknown !== undefined && `It depends on "${unknown}". List that role before this one`,
      [member.agent, ...member.fallback].includes(agent) &&
        `"${agent}" is the writer. Name another agent`,
    ].flatMap((message) => (message ? { field: ['team', at], message } : []));
  });
}

export function requireTeam(submission: Submission): void {
  const [complaint] = checkTeam(submission);
  if (complaint)
    throw new CountersignError('invalid', `${fieldName(complaint.field)}: ${complaint.message}.`);
}
