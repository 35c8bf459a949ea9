import type { Transaction } from '@countersign/prisma/client';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Shortlist } from '@countersign/workflows/protocol/fit';
import type { RosterEntry, Submission } from '@countersign/workflows/protocol/goal';
import { takesPart } from '@countersign/workflows/rules/duty';
import { filledIn, needsShortlist, shortlistOf } from '@countersign/workflows/rules/fit/shortlist';
import { listed } from '@countersign/workflows/rules/wording';
import { type Occasion, readSituation } from '../fit/read-situation';
import { requireArena } from './arena-roster';
import { readDefinitions } from './read-definitions';
import { requireTeam } from './team-roster';

export interface Staff {
  /** The first choice or the arena's agents, the fallbacks, a `team`, and last the reviewer, as defined now. */
  roster: RosterEntry[];
  shortlist: Shortlist | undefined;
}

export async function chooseRoster(
  db: Transaction,
  submission: Submission,
): Promise<RosterEntry[]> {
  return (await chooseStaff(db, submission)).roster;
}

/** Those that the Goal names, and Fit's choice for each part that it leaves open. */
export async function chooseStaff(
  db: Transaction,
  submission: Submission,
  occasion?: Occasion,
): Promise<Staff> {
  if (submission.risk === 'high' && !submission.reviewer) {
    const message =
      '`risk: high` needs a reviewer. Add `reviewer: auto` to the Goal, or name an agent under `reviewer`.';
    throw new CountersignError('refused', message, { field: 'reviewer' });
  }
  requireTeam(submission);
  const agents = await readAgents(db, submission.project);
  if (!needsShortlist(submission))
    return { roster: rosterOf(agents, submission), shortlist: undefined };
  const shortlist = shortlistOf(await readSituation(db, submission, agents, occasion));
  return { roster: rosterOf(agents, filledIn(submission, shortlist)), shortlist };
}

/** By name. */
export async function readAgents(db: Transaction, project: string): Promise<RosterEntry[]> {
  const applied = await readDefinitions(db, project);
  const providers = applied.flatMap(({ definition }) =>
    definition.kind === 'provider' ? [definition] : [],
  );
  return applied.flatMap(({ definition: agent, digest }): RosterEntry[] => {
    if (agent.kind !== 'agent') return [];
    const provider = providers.find(({ name }) => name === agent.provider) ?? null;
    return [{ agent, digest, provider }];
  });
}

function rosterOf(agents: RosterEntry[], submission: Submission): RosterEntry[] {
  const { agent = '', arena, fallback, reviewer } = submission;
  const first = arena
    ? arena.agents.map((name) => named(agents, name))
    : [able(named(agents, agent), 'execute')];
  if (arena) requireArena(submission, arena, first);
  const spares = fallback.map((name) => able(named(agents, name), 'execute'));
  // One of an arena's agents may be a fallback too, and still has only one seat.
  const writers = arena ? [...new Set([...first, ...spares])] : [...first, ...spares];
  const members = (submission.team ?? [])
    .flatMap((member) => [member.agent, ...member.fallback])
    .map((name) => able(named(agents, name), 'execute'));
  const team = [...writers, ...new Set(members.filter((entry) => !writers.includes(entry)))];
  return reviewer ? [...team, reviewerOf(agents, team, reviewer)] : team;
}

function reviewerOf(agents: RosterEntry[], team: RosterEntry[], name: string): RosterEntry {
  const entry = named(agents, name);
  if (!team.includes(entry)) return able(entry, 'review');
  const message = `The reviewer "${name}" may also do the work, and would review its own. Name an agent that is not under \`agent\`, \`arena\`, \`fallback\` or \`team\`.`;
  throw new CountersignError('refused', message, { field: 'reviewer' });
}

function named(agents: RosterEntry[], name: string): RosterEntry {
  const entry = agents.find(({ agent }) => agent.name === name);
  if (entry) return entry;
  const names = agents.map(({ agent }) => agent.name);
  const others =
    names.length > 0 ? `Name one that there is (${listed(names, 8)}), or define` : 'Define';
  throw new CountersignError(
    'refused',
    `There is no agent "${name}". ${others} it in a \`kind: agent\` document and run: countersign apply FILE`,
  );
}

function able(entry: RosterEntry, phase: Phase): RosterEntry {
  if (takesPart(entry.agent, phase)) return entry;
  const message = `The agent "${entry.agent.name}" does not list \`${phase}\` under \`phases\`. Add it, or name another agent.`;
  throw new CountersignError('refused', message);
}
