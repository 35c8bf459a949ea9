import { join } from 'node:path';
import { EVALUATION, type Sightings } from '@countersign/workflows/protocol/certification';
import { repositoryFiles } from '@countersign/workflows/rules/certification/task';
import type { Terms } from '@countersign/workflows/rules/delivery';
import { frozenIn } from '@countersign/workflows/rules/story';
import { freeze } from '../goals/freeze';
import { readStory } from '../ledger/chain';
import type { Dependencies } from '../service/dependencies';
import { makeRepository } from '../workspaces/make-repository';
import type { Workspaces } from '../workspaces/workspaces';
import { scriptsOf } from './agent-version';
import { findAgent } from './find-agent';

/** The usual freeze and preflight, on a repository that only a worker can make. */
export async function beginEvaluation(dependencies: Dependencies, goalId: string): Promise<Terms> {
  const { db, home, env } = dependencies;
  const git = join(home.root, 'evaluations', String(EVALUATION));
  await makeRepository(git, { files: repositoryFiles, message: 'The evaluation', env });
  const workspaces: Workspaces = {
    ...dependencies.workspaces,
    freeze: (id) => dependencies.workspaces.freeze(id, { git }),
  };
  const { project, agent } = await db.certification.findUniqueOrThrow({ where: { goalId } });
  // Given, since an agent that only reviews or proposes could not be a Goal's writer.
  const roster = [await findAgent(db, project, agent)];
  const terms = await freeze({ ...dependencies, workspaces }, goalId, roster);

  const [member] = frozenIn(await readStory(db, goalId, ['goal.frozen'])).content.roster;
  const files = member ? await scriptsOf(member.agent) : {};
  const sightings: Sightings = { version: 1, steps: {}, files };
  await db.certification.update({ where: { goalId }, data: { sightings } });
  return terms;
}
