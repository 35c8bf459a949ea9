import type { CertificateView } from '../../protocol/certification';
import { type Agent, isMetered, type Phase } from '../../protocol/definitions';
import type { Lineup, Placing } from '../../protocol/fit';
import type { Submission } from '../../protocol/goal';
import { takesPart } from '../duty';
import { formatUsd } from '../wording';
import { meanMicroUsd, rounded, sampleOf } from './sample';
import type { Tally } from './tally';

export type Role = Lineup['role'];

export interface Candidate {
  agent: Agent;
  agentVersion: string;
  certificate: Pick<CertificateView, 'status' | 'reason'>;
  /** Why it cannot take a role in this Goal now: a pause, a rule, a missing program. */
  obstacles: Partial<Record<Role, string>>;
  /** The least that any budget of its own, or over it, has left. */
  leftMicroUsd: number;
}

/** All that the shortlist is decided from. */
export interface Situation {
  submission: Submission;
  /** Every agent of the project. Of two that are alike, the earlier wins. */
  candidates: Candidate[];
  tallies: Record<Role, Tally[]>;
  worthMicroUsd: number;
  budgetMicroUsd: number;
}

/** Who is still in the running for a role, and why each of the others is not. */
export interface Field {
  role: Role;
  running: Candidate[];
  out: { candidate: Candidate; reason: string }[];
}

export type Sieve = (candidate: Candidate) => string | null;

export function sift(field: Field, whyNot: Sieve): Field {
  const judged = field.running.map((candidate) => ({ candidate, reason: whyNot(candidate) }));
  return {
    role: field.role,
    running: judged.flatMap(({ candidate, reason }) => (reason === null ? [candidate] : [])),
    out: [
      ...judged.flatMap(({ candidate, reason }) =>
        reason === null ? [] : [{ candidate, reason }],
      ),
      ...field.out,
    ],
  };
}

/** Those that list the phases and have no other part. `taken` says what part the others have. */
export function ableOnes(
  { candidates }: Situation,
  role: Role,
  phases: Phase[],
  taken: Map<string, string>,
): Field {
  return sift({ role, running: candidates, out: [] }, ({ agent }) => {
    const lacking = phases.find((phase) => !takesPart(agent, phase));
    if (agent.example) return 'An example agent works only on Goals that name it.';
    if (lacking) return `It does not list \`${lacking}\` under \`phases\`.`;
    return taken.get(agent.name) ?? null;
  });
}

export const whyUncertified: Sieve = ({ certificate: { status, reason } }) =>
  status === 'certified' ? null : `It is not certified. ${reason}`;

/**
 * An obstacle leaves an agent out only while enough others remain. Otherwise the Goal meets it as
 * one that named the agent would: it waits out the pause, asks for budget, or is refused.
 */
export function unhindered(field: Field, situation: Situation, least: number): Field {
  const whyTooDear: Sieve = (candidate) => {
    const usual = placingOf(candidate, field.role, situation, '').microUsd;
    const left = Math.min(candidate.leftMicroUsd, situation.budgetMicroUsd);
    if (usual === null || usual <= left) return null;
    return `It usually costs ${formatUsd(usual)}, and the budget leaves it ${formatUsd(left)}.`;
  };
  const sieves: Sieve[] = [({ obstacles }) => obstacles[field.role] ?? null, whyTooDear];
  return sieves.reduce((before, sieve) => {
    const after = sift(before, sieve);
    return after.running.length >= least ? after : before;
  }, field);
}

export function placingOf(
  { agent, agentVersion }: Candidate,
  role: Role,
  { tallies, submission }: Situation,
  reason: string,
  chance?: number,
): Placing {
  const own = tallies[role].filter((tally) => tally.agent === agent.name && tally.current);
  const near = own.filter(({ domain }) => domain === submission.domain);
  return {
    agent: agent.name,
    agentVersion,
    reason,
    inDomain: sampleOf(near),
    overall: sampleOf(own),
    chance: chance === undefined || own.length === 0 ? null : rounded(chance),
    microUsd: meanMicroUsd(near) ?? meanMicroUsd(own),
    metered: isMetered(agent),
  };
}

export function leftOutOf({ role, out }: Field, situation: Situation): Placing[] {
  return out.map(({ candidate, reason }) => placingOf(candidate, role, situation, reason));
}

export function namesOf(candidates: Candidate[]): string[] {
  return candidates.map(({ agent }) => agent.name);
}
