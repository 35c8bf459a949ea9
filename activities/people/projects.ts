import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { ProjectView } from '@countersign/workflows/protocol/people';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { EVERY_PROJECT, projectsWith, whyNot } from '@countersign/workflows/rules/rights';
import { lockAdminChain, recordAdminAct } from '../ledger/chain';
import { type Caller, type Reader, requireRight } from './actor';

/**
 * Makes sure that the project exists, and answers whether it is new. Check the caller's right in it
 * first: only someone with a role in every project has one in a project that nobody has named yet.
 */
export async function requireProject(
  tx: Transaction,
  name: string,
  actorId = 'system',
): Promise<boolean> {
  if (name === DEFAULT_PROJECT || name === EVERY_PROJECT) return false;
  if (await tx.project.findUnique({ where: { name } })) return false;
  await lockAdminChain(tx);
  const { count } = await tx.project.createMany({ data: { name }, skipDuplicates: true });
  if (count === 0) return false;
  const content = { version: 1, project: name };
  await recordAdminAct(tx, { type: 'project.added', actor: actorId, content });
  return true;
}

export async function addProject({ db, actor }: Caller, name: string): Promise<ProjectView> {
  requireRight(actor, 'administer', EVERY_PROJECT);
  if (await db.$transaction((tx) => requireProject(tx, name, actor.person.id))) {
    return { name, administered: true };
  }
  const message = `The project "${name}" exists already. Give someone a role in it with: countersign user add`;
  throw new CountersignError('conflict', message);
}

/** Those that the caller can read. */
export async function listProjects({ db, actor }: Reader): Promise<ProjectView[]> {
  const names = projectsWith(actor, 'read') ?? (await everyProject(db));
  return [...new Set(names)]
    .sort()
    .map((name) => ({ name, administered: whyNot(actor, 'administer', name) === null }));
}

/** An installation that is older than the Project table has projects that only its Goals name. */
async function everyProject(db: Transaction): Promise<string[]> {
  const named = await db.project.findMany();
  const used = await db.goal.groupBy({ by: ['project'] });
  return [DEFAULT_PROJECT, ...named.map(({ name }) => name), ...used.map(({ project }) => project)];
}
