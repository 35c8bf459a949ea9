import type { JsonObject } from '@countersign/workflows/protocol/effect';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Capability, Catalog, PackDependencies } from './capability';
import { createFilesExport } from './files/export';
import { createGitApply } from './git/apply';
import { createGitBranch } from './git/branch';

export function createCatalog(dependencies: PackDependencies): Catalog {
  const capabilities: Capability[] = [
    createGitBranch(dependencies),
    createGitApply(dependencies),
    createFilesExport(dependencies),
  ];
  return new Map(capabilities.map((capability) => [capability.descriptor.id, capability]));
}

/** How a Goal that names no adoption is adopted. */
export function defaultAdoption(
  goal: Pick<Goal, 'base'>,
): { capability: string; with: JsonObject }[] {
  return [{ capability: goal.base.repository ? 'git.branch' : 'files.export', with: {} }];
}
