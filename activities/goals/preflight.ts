import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal, RosterEntry } from '@countersign/workflows/protocol/goal';
import { checkName, programOf } from '@countersign/workflows/rules/checks';
import { preflightRemote } from '../agents/a2a/preflight';
import { adoptionOf } from '../effects/adoption';
import { preflightModel } from '../gateway/preflight';
import { withCatalog } from '../packs/catalog';
import { requireSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { confinesAgent, mountsOf } from '../work/confinement';
import { preflightGrant } from './preflight-grant';

/** Refuses, for free, a Goal that cannot be reached. */
export async function preflight(dependencies: Dependencies, goal: Goal): Promise<void> {
  for (const member of goal.roster) await preflightMember(dependencies, member, goal.budget);
  await refuseMissingPrograms(dependencies, goal);
  const standIn = { summary: 'summary', agent: 'agent' };
  await withCatalog(dependencies.catalogs, goal, async (catalog) => {
    await preflightGrant(dependencies.db, goal, [...catalog.descriptors.values()]);
    for (const { capability, input } of adoptionOf(catalog, goal, standIn)) {
      await capability.preflight(input, goal);
    }
  });
}

export async function preflightMember(
  dependencies: Dependencies,
  member: RosterEntry,
  budget: Goal['budget'],
): Promise<void> {
  await requireMeans(dependencies, member);
  const { agent, provider } = member;
  if (agent.adapter === 'a2a') await preflightRemote(dependencies, agent);
  if (provider) preflightModel({ provider, model: agent.model ?? null, budget });
}

/** Throws unless this worker has what the agent needs: its secrets, its sandbox and its program. */
export async function requireMeans(dependencies: Dependencies, member: RosterEntry): Promise<void> {
  if (member.agent.adapter === 'a2a') return;
  await requireSecrets(dependencies.secrets, member);
  await confinesAgent(dependencies, member.agent);
  await dependencies.agents.preflight(member.agent, member.provider);
}

async function refuseMissingPrograms({ sandboxes }: Dependencies, goal: Goal): Promise<void> {
  const { workspace, done } = goal.submission;
  const commands = [
    { owner: 'Setup', run: workspace?.setup ?? '' },
    ...done.checks.map((check) => ({ owner: `The check "${checkName(check)}"`, run: check.run })),
  ];
  for (const { owner, run } of commands) {
    const program = programOf(run);
    if (!program || (await sandboxes.findProgram(program, mountsOf(goal)))) continue;
    throw new CountersignError(
      'refused',
      `${owner} runs "${program}", which is not on the service's PATH. Install it, or correct the ` +
        `command. A program that setup installs needs its runner or path, as in: npx ${program}`,
    );
  }
}
