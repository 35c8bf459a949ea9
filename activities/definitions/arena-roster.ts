import type { Phase } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RosterEntry, Submission } from '@countersign/workflows/protocol/goal';
import { takesPart } from '@countersign/workflows/rules/duty';
import { listed } from '@countersign/workflows/rules/wording';

type Arena = NonNullable<Submission['arena']>;

const mostWithoutReason = 4;

/** Refuses an arena that could not end in a choice between Proposals. */
export function requireArena(submission: Submission, arena: Arena, entries: RosterEntry[]): void {
  const problem = problemOfList(submission, arena) ?? problemOfPhases(arena, entries);
  if (problem) throw new CountersignError('refused', problem, { field: 'arena' });
}

function problemOfList({ agent }: Submission, { agents, reason }: Arena): string | null {
  if (agent) {
    return `The Goal has both \`agent\` and \`arena\`. Remove \`agent: ${agent}\` (or --agent), or remove \`arena\`.`;
  }
  const repeated = agents.find((name, index) => agents.indexOf(name) < index);
  if (repeated) {
    return `"${repeated}" is under \`arena.agents\` twice. List it once. To have one program propose twice, define it under two names.`;
  }
  if (agents.length > mostWithoutReason && !reason) {
    return `The arena has ${agents.length} agents, and each adds to the cost. List at most ${mostWithoutReason}, or say why under \`arena.reason\`.`;
  }
  return null;
}

function problemOfPhases({ trial }: Arena, entries: RosterEntry[]): string | null {
  const listing = (phase: Phase): string[] =>
    entries.filter(({ agent }) => takesPart(agent, phase)).map(({ agent }) => agent.name);
  const [proposers, writers] = [listing('propose'), listing('execute')];
  if (proposers.length < 2) {
    const found = proposers[0] ? `only "${proposers[0]}" does` : 'none of these does';
    return `An arena needs two agents that propose, and ${found}. Add \`propose\` under the \`phases\` of another, or list other agents.`;
  }
  if (writers.length === 0) {
    return "None of the arena's agents can carry out a Proposal. Add `execute` under the `phases` of one, or list another agent.";
  }
  const unable = proposers.filter((name) => !writers.includes(name));
  if (trial && unable.length > 0) {
    return `With \`trial: true\` each proposer also makes its change, which ${listed(unable, 8)} cannot. Add \`execute\` under \`phases\`, or remove \`trial\`.`;
  }
  return null;
}
