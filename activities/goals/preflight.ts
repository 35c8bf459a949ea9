import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { checkName, programOf } from '@countersign/workflows/rules/checks';
import { adoptionOf } from '../effects/adoption';
import { preflightModel } from '../gateway/preflight';
import { resolveRosterSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { confinesAgent, mountsOf } from '../work/confinement';

/** Refuses, for free, a Goal that cannot be reached. */
export async function preflight(dependencies: Dependencies, goal: Goal): Promise<void> {
  const { agents, secrets, catalog } = dependencies;
  await resolveRosterSecrets(secrets, goal.roster);
  for (const { agent, provider } of goal.roster) {
    await confinesAgent(dependencies, agent);
    await agents.preflight(agent, provider);
    if (provider) preflightModel({ provider, model: agent.model ?? null, budget: goal.budget });
  }
  await refuseMissingPrograms(dependencies, goal);
  const standIn = { summary: 'summary', agent: 'agent' };
  for (const { capability, input } of adoptionOf(catalog, goal, standIn)) {
    await capability.preflight(input, goal);
  }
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
