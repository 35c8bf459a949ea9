import { evaluationBudget } from '@countersign/workflows/protocol/certification';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Submission } from '@countersign/workflows/protocol/goal';
import { stepsFor } from '@countersign/workflows/rules/certification/steps';
import { NARROW_SCOPE, task } from '@countersign/workflows/rules/certification/task';
import { storeGoal } from '../goals/submit-goal';
import { type Caller, requireRight } from '../people/actor';
import { findAgent } from './find-agent';

interface Request {
  project: string;
  name: string;
  usd?: number | undefined;
  time?: string | undefined;
}

/** Answers the evaluation's Goal. One that is under way is joined, and not paid for twice. */
export async function startCertification(caller: Caller, request: Request): Promise<string> {
  const { db, actor } = caller;
  const { project, name, usd = evaluationBudget.usd, time = evaluationBudget.time } = request;
  requireRight(actor, 'operate', project);
  const { agent } = await findAgent(db, project, name);
  if (stepsFor(agent).length === 0) {
    const message = `A remote agent is evaluated on its work, and "${name}" does not list \`execute\` under \`phases\`. Add it, or name the agent in the Goals that need it.`;
    throw new CountersignError('refused', message);
  }
  const submission = Submission.parse({
    kind: 'goal',
    project,
    title: `Certify ${name}`,
    ...task,
    domain: 'certification',
    agent: name,
    repairs: 0,
    workspace: { write: NARROW_SCOPE },
    budget: { usd, time },
    deadline: evaluationBudget.deadline,
  });
  const last = await db.certification.findFirst({
    where: { project, agent: name },
    include: { goal: true },
    orderBy: { createdAt: 'desc' },
  });
  if (last && last.goal.status !== 'closed') return last.goalId;
  // Those who ask at the same moment follow the same evaluation, and so share one key.
  const key = `certify/${name}/after/${last?.goalId ?? 'none'}`;
  return caller.db.$transaction(async (tx) => {
    const goalId = await storeGoal(tx, caller.actor.person, submission, key);
    const data = { goalId, project, agent: name };
    await tx.certification.createMany({ data, skipDuplicates: true });
    return goalId;
  });
}
