import type { Transaction } from '@countersign/prisma/client';
import type { Phase } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { RosterEntry, Submission } from '@countersign/workflows/protocol/goal';
import { takesPart } from '@countersign/workflows/rules/duty';
import { listed } from '@countersign/workflows/rules/wording';
import { requireArena } from './arena-roster';
import { readDefinitions } from './read-definitions';
import { requireTeam } from './team-roster';

/** The first choice or the arena's agents, the fallbacks, a `team`, and last the reviewer, as defined now. */
export async function chooseRoster(
  db: Transaction,
  submission: Submission,
): Promise<RosterEntry[]> {
  const applied = await readDefinitions(db, submission.project);
  const providers = applied.flatMap(({ definition }) =>
    definition.kind === 'provider' ? [definition] : [],
  );
  const agents = applied.flatMap(({ definition: agent, digest }): RosterEntry[] => {
    if (agent.kind !== 'agent') return [];
    const provider = providers.find(({ name }) => name === agent.provider) ?? null;
    return [{ agent, digest, provider }];
  });
  const { arena, fallback, reviewer, risk } = submission;
  if (risk === 'high' && !reviewer) {
    const message =
      '`risk: high` needs a reviewer. Add `reviewer: auto` to the Goal, or name an agent under `reviewer`.';
    throw new CountersignError('refused', message);
  }
  const first = arena
    ? arena.agents.map((name) => named(agents, name))
    : [able(named(agents, submission.agent ?? theOnlyOne(agents, submission)), 'execute')];
  if (arena) requireArena(submission, arena, first);
  const spares = fallback.map((name) => able(named(agents, name), 'execute'));
  // One of an arena's agents may be a fallback too, and still has only one seat.
  const writers = arena ? [...new Set([...first, ...spares])] : [...first, ...spares];
  requireTeam(submission);
  const members = (submission.team ?? [])
    .flatMap((member) => [member.agent, ...member.fallback])
    .map((name) => able(named(agents, name), 'execute'));
  const team = [...writers, ...new Set(members.filter((entry) => !writers.includes(entry)))];
  return reviewer ? [...team, reviewerOf(agents, team, reviewer)] : team;
}

function theOnlyOne(agents: RosterEntry[], { fallback, reviewer }: Submission): string {
  const names = agents
    .filter(({ agent }) => !agent.example && takesPart(agent, 'execute'))
    .map(({ agent }) => agent.name)
    .filter((name) => !fallback.includes(name) && name !== reviewer);
  if (names[0] && names.length === 1) return names[0];
  throw new CountersignError(
    'refused',
    names.length === 0
      ? 'There is no agent to do this Goal. Run `countersign init` in your repository, or apply a file with a `kind: agent` document.'
      : `There are several agents: ${listed(names, 8)}. Name one with \`agent:\` in the Goal, or with --agent.`,
  );
}

function reviewerOf(agents: RosterEntry[], team: RosterEntry[], name: string): RosterEntry {
  if (name !== 'auto') {
    const entry = named(agents, name);
    if (!team.includes(entry)) return able(entry, 'review');
    const message = `The reviewer "${name}" may also do the work, and would review its own. Name an agent that is not under \`agent\`, \`arena\` or \`fallback\`.`;
    throw new CountersignError('refused', message);
  }
  const [first] = agents
    .filter((entry) => !team.includes(entry))
    .filter(({ agent }) => !agent.example && takesPart(agent, 'review'))
    .sort((a, b) => (a.agent.name < b.agent.name ? -1 : 1));
  if (first) return first;
  const message =
    '`reviewer: auto` found no agent that can review and takes no other part in this Goal. Apply another with `review` under `phases`, or name one: an example agent is used only when named.';
  throw new CountersignError('refused', message);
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
