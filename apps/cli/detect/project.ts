import { detectCargo } from './cargo';
import { detectGo } from './go';
import { detectNode } from './node';
import { type Project, probeAt } from './probe';
import { detectPython } from './python';

export const noProject: Project = { checks: [], hosts: [], advice: [] };

/** The first ecosystem at the top of the repository that has tests, or else the first at all. */
export async function detectProject(
  root: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Project> {
  const probe = probeAt(root, env);
  let untested: Project | null = null;
  // Python is last: a requirements.txt often serves only another language's docs or scripts.
  for (const detect of [detectNode, detectCargo, detectGo, detectPython]) {
    const project = await detect(probe);
    if (project && project.checks.length > 0) return project;
    untested ??= project;
  }
  return untested ?? noProject;
}
