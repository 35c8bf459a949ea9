import { durationMs } from '@countersign/workflows/protocol/duration';
import type { Base, Goal, Submission } from '@countersign/workflows/protocol/goal';
import type { Finding, Preflight } from '@countersign/workflows/protocol/preflight';
import { limitsOf } from '@countersign/workflows/rules/budget-caps';
import { preflightOf } from '@countersign/workflows/rules/preflight';
import type { Unstaffed } from '../fit/obstacles';
import { staffGoal } from '../fit/staff-goal';
import { currentCatalog } from '../packs/catalog';
import type { Dependencies } from '../service/dependencies';
import { takeErrands } from '../service/errands';
import { newId } from '../service/ids';
import { FAILED, ForecastRequest, findingOf, unanswered } from './forecast';
import { outlookOf } from './outlook';
import { type Probe, probesOf } from './preflight';

/** A worker's chore: answers what `forecastGoal` asks. */
export function createForecaster(dependencies: Dependencies): () => Promise<void> {
  return takeErrands(dependencies, 'preflight', async (request) => {
    try {
      const found = await rehearseFreeze(dependencies, ForecastRequest.parse(request));
      const findings = found.findings.map((finding) => ({
        ...finding,
        message: dependencies.secrets.scrub(finding.message),
      }));
      return { ...found, findings };
    } catch (err) {
      dependencies.log.error({ err }, 'could not run a preflight');
      return unanswered(FAILED);
    }
  });
}

/** The freeze, but that it records nothing, and goes on past a refusal to find the others. */
async function rehearseFreeze(
  dependencies: Dependencies,
  request: ForecastRequest,
): Promise<Preflight> {
  const { db, workspaces } = dependencies;
  const { submission } = request;
  const id = newId('goal');
  const source = { ...submission.workspace, dirty: submission.dirty };
  const about = { topic: 'repository', field: 'workspace.git' } as const;
  const read = await workspaces
    .freeze(id, source, { submission })
    .catch((error) => findingOf(error, about));
  const base = 'tree' in read ? read : null;
  const findings: Finding[] = [
    'tree' in read ? { ...about, status: 'passed', message: describeBase(read) } : read,
  ];
  try {
    const { digest } = await currentCatalog(db, submission.project);
    const unstaffed = unstaffedOf(id, request, base ?? unreadBase(submission), digest);
    let goal: Goal;
    try {
      goal = await staffGoal(dependencies, unstaffed);
    } catch (error) {
      return preflightOf([...findings, findingOf(error, { topic: 'agent', field: 'agent' })]);
    }
    for (const probe of probesOf(dependencies, goal)) {
      if (base || probe.topic !== 'adoption') findings.push(await attempt(probe));
    }
    return preflightOf([...findings, ...(await outlookOf(db, goal))], goal.shortlist);
  } finally {
    if (base) await workspaces.release(id, base);
  }
}

async function attempt({ run, ...about }: Probe): Promise<Finding> {
  try {
    return { ...about, status: 'passed', message: await run() };
  } catch (error) {
    return findingOf(error, about);
  }
}

function describeBase({ ref, commit, dirtyPatch }: Base): string {
  if (!commit) return 'None, so the agent starts from an empty folder.';
  const where = `${ref ? `${ref} at ` : ''}${commit.slice(0, 12)}`;
  return `It starts from ${where}, ${dirtyPatch ? 'with your' : 'without any'} uncommitted changes.`;
}

/** Stands in for a repository that could not be read, for the probes that do not look at it. */
function unreadBase({ workspace }: Submission): Base {
  const { git: repository = null, ref = null } = workspace ?? {};
  return { repository, ref, commit: null, dirtyPatch: null, tree: '0'.repeat(40) };
}

function unstaffedOf(
  id: string,
  { by, submission }: ForecastRequest,
  base: Base,
  catalog: string,
): Unstaffed {
  const { deadline, budget } = submission;
  const limits = limitsOf(budget);
  return {
    version: 1,
    id,
    requester: by,
    submittedAt: new Date().toISOString(),
    deadlineAt: deadline ? new Date(Date.now() + durationMs(deadline)).toISOString() : null,
    submission,
    budget: { ...limits, microUsd: limits.microUsd ?? 0, timeMs: durationMs(budget.time) },
    catalog,
    base,
  };
}
