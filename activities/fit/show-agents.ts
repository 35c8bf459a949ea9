import { MICRO_USD_PER_USD } from '@countersign/workflows/protocol/budget';
import { type Agent, isMetered, Phase } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import {
  type AgentSummary,
  AgentView,
  type OrderView,
  type TeamView,
} from '@countersign/workflows/protocol/fit-views';
import { Submission } from '@countersign/workflows/protocol/goal';
import { takesPart } from '@countersign/workflows/rules/duty';
import { shortlistOf } from '@countersign/workflows/rules/fit/shortlist';
import { sumOf } from '@countersign/workflows/rules/fit/tally';
import { recordsOf } from '@countersign/workflows/rules/fit/track-record';
import { whyNot } from '@countersign/workflows/rules/rights';
import { versionOfAgent } from '../certification/agent-version';
import { certificateOf } from '../certification/certificates';
import { readAgents } from '../definitions/roster';
import { type Caller, requireRight } from '../people/actor';
import { readUnlearned } from './learn';
import { readSituation } from './read-situation';
import { readTallies, type StoredTally } from './read-tallies';

const mostEventsShown = 50;

export async function listAgents(caller: Caller, project: string): Promise<AgentSummary[]> {
  const { agents, tallies } = await readProject(caller, project);
  return Promise.all(agents.map((agent) => summaryOf(caller, agent, tallies)));
}

export async function showAgent(caller: Caller, project: string, name: string): Promise<AgentView> {
  const { agents, tallies } = await readProject(caller, project);
  const agent = agents.find((each) => each.name === name);
  if (!agent) {
    const message = `The project "${project}" has no agent "${name}". See its agents with: countersign agent list`;
    throw new CountersignError('not_found', message);
  }
  const own = tallies.filter((tally) => tally.agent === name && tally.project === project);
  return AgentView.parse({
    ...(await summaryOf(caller, agent, tallies)),
    versions: [...new Set(own.map(({ agentVersion }) => agentVersion))].map((agentVersion) => ({
      agentVersion,
      records: recordsOf(own.filter((tally) => tally.agentVersion === agentVersion)),
    })),
    events: await latestEvents(caller, project, name),
  });
}

async function latestEvents(
  { db }: Caller,
  project: string,
  agent: string,
): Promise<AgentView['events']> {
  const unlearned = await readUnlearned(db);
  const rows = await db.reputationEvent.findMany({
    where: { project, agent, goal: { notIn: unlearned.goals } },
    orderBy: [{ receipt: 'desc' }, { role: 'desc' }],
    take: mostEventsShown,
  });
  const stored = AgentView.shape.events.parse(
    rows.map(({ at, microUsd, ...row }) => ({
      ...row,
      at: at.toISOString(),
      microUsd: microUsd === null ? null : Number(microUsd),
    })),
  );
  const newer = unlearned.events.filter((each) => each.project === project && each.agent === agent);
  return [...newer, ...stored]
    .sort((a, b) => b.receipt - a.receipt || (a.role < b.role ? 1 : -1))
    .slice(0, mostEventsShown);
}

export async function listTeams(caller: Caller, project: string): Promise<TeamView[]> {
  const teams = (await readProject(caller, project)).tallies.filter(({ role }) => role === 'team');
  return [...new Set(teams.map(({ agent }) => agent))].map((name) => ({
    name,
    records: recordsOf(teams.filter(({ agent }) => agent === name)),
  }));
}

/** A forecast: policy and the worker's own means are judged only when a Goal is frozen. */
export async function showOrder(
  { db, actor }: Caller,
  { project, domain, budgetUsd }: { project: string; domain: string; budgetUsd?: number },
): Promise<OrderView> {
  requireRight(actor, 'read', project);
  const submission = Submission.parse({
    kind: 'goal',
    title: 'Any',
    project,
    domain,
    budget: { usd: budgetUsd },
    done: { checks: [{ run: 'any' }] },
  });
  const situation = await readSituation(db, submission, await readAgents(db, project));
  const budgetMicroUsd = Math.round(submission.budget.usd * MICRO_USD_PER_USD);
  try {
    return { shortlist: shortlistOf(situation), problem: null, budgetMicroUsd };
  } catch (error) {
    if (error instanceof CountersignError)
      return { shortlist: null, problem: error.message, budgetMicroUsd };
    throw error;
  }
}

async function readProject(
  { db, actor }: Caller,
  project: string,
): Promise<{ agents: Agent[]; tallies: StoredTally[] }> {
  requireRight(actor, 'read', project);
  const agents = (await readAgents(db, project)).map(({ agent }) => agent);
  return { agents, tallies: await readTallies(db, project, agents) };
}

async function summaryOf(
  { db, actor }: Caller,
  agent: Agent,
  tallies: StoredTally[],
): Promise<AgentSummary> {
  const { name, project, adapter } = agent;
  const own = tallies.filter((tally) => tally.agent === name);
  return {
    name,
    project,
    description: agent.description ?? null,
    adapter,
    model: agent.model ?? null,
    phases: Phase.options.filter((phase) => takesPart(agent, phase)),
    example: agent.example ?? false,
    metered: isMetered(agent),
    agentVersion: versionOfAgent(agent),
    certificate: await certificateOf(db, agent),
    canCertify: whyNot(actor, 'operate', project) === null,
    records: recordsOf(own.filter(({ current }) => current)),
    earlierResults: sumOf(own, ({ current, goals }) => (current ? 0 : goals)),
    sharedResults: sumOf(own, (tally) => (tally.project === project ? 0 : tally.goals)),
  };
}
