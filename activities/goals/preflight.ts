import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal, RosterEntry } from '@countersign/workflows/protocol/goal';
import type { Finding } from '@countersign/workflows/protocol/preflight';
import { checkName, programOf } from '@countersign/workflows/rules/checks';
import { listed } from '@countersign/workflows/rules/wording';
import { preflightRemote } from '../agents/a2a/preflight';
import { adoptionOf } from '../effects/adoption';
import { preflightModel } from '../gateway/preflight';
import { withCatalog } from '../packs/catalog';
import { requireSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { confinesAgent, mountsOf } from '../work/confinement';
import { preflightGrant } from './preflight-grant';

/** One of the things that the freeze makes sure of. */
export interface Probe extends Pick<Finding, 'topic' | 'field'> {
  /** Says what it found, or throws the refusal. */
  run(): Promise<string>;
}

/** Refuses, for free, a Goal that cannot be reached. */
export async function preflight(dependencies: Dependencies, goal: Goal): Promise<void> {
  for (const probe of probesOf(dependencies, goal)) await probe.run();
}

export function probesOf(dependencies: Dependencies, goal: Goal): Probe[] {
  const mayAsk = goal.submission.capabilities.length > 0;
  return [
    ...goal.roster.flatMap((member) =>
      probesOfMember(dependencies, member, goal.budget, seatOf(goal, member.agent.name)),
    ),
    ...probesOfPrograms(dependencies, goal),
    ...(mayAsk ? [probeOfGrant(dependencies, goal)] : []),
    probeOfAdoption(dependencies, goal),
  ];
}

export async function preflightMember(
  dependencies: Dependencies,
  member: RosterEntry,
  budget: Goal['budget'],
): Promise<void> {
  for (const probe of probesOfMember(dependencies, member, budget, null)) await probe.run();
}

/** Throws unless this worker has what the agent needs: its secrets, its sandbox and its program. */
export async function requireMeans(dependencies: Dependencies, member: RosterEntry): Promise<void> {
  if (member.agent.adapter === 'a2a') return;
  await requireSecrets(dependencies.secrets, member);
  await requireProgram(dependencies, member);
}

async function requireProgram(dependencies: Dependencies, member: RosterEntry): Promise<void> {
  await confinesAgent(dependencies, member.agent);
  await dependencies.agents.preflight(member.agent, member.provider);
}

/** Its secrets apart from the rest, so that a missing key does not hide a missing program. */
function probesOfMember(
  dependencies: Dependencies,
  member: RosterEntry,
  budget: Goal['budget'],
  field: Probe['field'],
): Probe[] {
  const { agent, provider } = member;
  const hasSecrets = provider?.key || Object.values(agent.env).some((it) => typeof it !== 'string');
  async function findSecrets(): Promise<string> {
    await requireSecrets(dependencies.secrets, member);
    return `The keys that "${agent.name}" needs are set. They have not been tried.`;
  }
  async function findTheRest(): Promise<string> {
    if (agent.adapter === 'a2a') await preflightRemote(dependencies, agent);
    else await requireProgram(dependencies, member);
    if (provider) preflightModel({ provider, model: agent.model ?? null, budget });
    return `"${agent.name}" has what it needs to start${hasSecrets ? ', given its keys' : ''}.`;
  }
  const runs = hasSecrets ? [findSecrets, findTheRest] : [findTheRest];
  return runs.map((run) => ({ topic: 'agent', field, run }));
}

function seatOf({ submission: { arena, fallback }, reviewer }: Goal, name: string): string {
  if (name === reviewer) return 'reviewer';
  if (arena?.agents.includes(name)) return 'arena.agents';
  return fallback.includes(name) ? 'fallback' : 'agent';
}

function probesOfPrograms({ sandboxes }: Dependencies, goal: Goal): Probe[] {
  const { workspace, done } = goal.submission;
  const commands = [
    { owner: 'Setup', field: 'workspace.setup', run: workspace?.setup ?? '' },
    ...done.checks.map((check, index) => ({
      owner: `The check "${checkName(check)}"`,
      field: `done.checks[${index}].run`,
      run: check.run,
    })),
  ];
  return commands.flatMap(({ owner, field, run }): Probe[] => {
    const program = programOf(run);
    if (!program) return [];
    const find = async (): Promise<string> => {
      if (await sandboxes.findProgram(program, mountsOf(goal))) {
        return `${owner} runs "${program}", which is installed.`;
      }
      throw new CountersignError(
        'refused',
        `${owner} runs "${program}", which is not on the service's PATH. Install it, or correct the ` +
          `command. A program that setup installs needs its runner or path, as in: npx ${program}`,
      );
    };
    return [{ topic: 'checks', field, run: find }];
  });
}

function probeOfGrant({ db, catalogs }: Dependencies, goal: Goal): Probe {
  return {
    topic: 'capabilities',
    field: 'capabilities',
    run: () =>
      withCatalog(catalogs, goal, async (catalog) => {
        await preflightGrant(db, goal, [...catalog.descriptors.values()]);
        return `Agents may ask for ${listed(goal.submission.capabilities)}.`;
      }),
  };
}

function probeOfAdoption({ catalogs }: Dependencies, goal: Goal): Probe {
  const standIn = { summary: 'summary', agent: 'agent' };
  return {
    topic: 'adoption',
    field: 'adopt',
    run: () =>
      withCatalog(catalogs, goal, async (catalog) => {
        const steps = adoptionOf(catalog, goal, standIn);
        for (const { capability, input } of steps) await capability.preflight(input, goal);
        const ids = steps.map(({ capability }) => capability.descriptor.id);
        return `An approved result would be adopted by ${listed(ids)}.`;
      }),
  };
}
