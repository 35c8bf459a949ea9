import { CountersignError } from '@countersign/workflows/protocol/errors';
import { submittedIn } from '@countersign/workflows/rules/story';
import { readStory } from '../ledger/chain';
import { type Caller, requireRight } from '../people/actor';
import { startPlaybook } from '../playbooks/start-playbook';
import { newId } from '../service/ids';
import { findGoal } from './lock-goal';
import { submitGoal } from './submit-goal';

/**
 * A new Goal from the same submission, on what its ref points to now. A Playbook's Goal is a new run
 * with the same inputs, so that it escapes neither the Playbook's budget nor its Watch's rules.
 */
export async function runAgain(caller: Caller, goalId: string): Promise<string> {
  const { db, actor } = caller;
  const { project } = await findGoal(db, goalId);
  requireRight(actor, 'read', project);
  const evaluated = await db.certification.findUnique({ where: { goalId } });
  if (evaluated) {
    const message = `The Goal ${goalId} was an evaluation. To repeat it: countersign agent certify ${evaluated.agent}`;
    throw new CountersignError('refused', message);
  }
  const { submission, origin, explains } = submittedIn(
    await readStory(db, goalId, ['goal.submitted']),
  ).content;
  if (explains) {
    const message = `The Goal ${goalId} was to explain a Round, which happens once. See it with: countersign watch round ${explains.round}`;
    throw new CountersignError('refused', message);
  }
  if (!origin) return submitGoal(caller, submission);
  requireRight(actor, 'operate', project);
  const run = await startPlaybook(db, {
    project,
    name: origin.playbook,
    key: newId('ask'),
    inputs: origin.inputs,
    cause: { kind: 'person', by: actor.person },
    inherited: { watch: origin.watch, attach: submission.attach },
  });
  if (run.goal) return run.goal;
  const message = `The new run of the Playbook "${run.playbook}" was ${run.status}. ${run.reason}`;
  throw new CountersignError('conflict', message);
}
