import type { Transaction } from '@countersign/prisma/client';
import type { StepName } from '@countersign/workflows/protocol/certification';
import { dutyOf, questionOf, scopeOf } from '@countersign/workflows/rules/certification/steps';
import { briefFor } from '@countersign/workflows/rules/certification/task';
import type { Assignment } from '../turns/attempt';
import { buildCapsule } from '../turns/seal-capsule';
import type { Evaluation } from './read-evaluation';

/** The turn as the step wants it: in its phase, with its write scope, and told of no other step. */
export async function assignStep(
  db: Transaction,
  { story, agent, taken }: Evaluation,
  step: StepName,
  usual: Assignment,
): Promise<Assignment> {
  // Its message was signed for, and has been sent.
  if (agent.adapter === 'a2a') return usual;
  const question = questionOf(agent, step);
  const write = scopeOf(agent, question);
  const grant = { ...usual.grant, write };
  const { goal, lease, artifact } = usual;
  const writers = await buildCapsule(db, story, {
    agent,
    turn: lease.turn,
    duty: { kind: 'write' },
    artifact: artifact?.digest ?? null,
    attachments: [],
    setupFailure: null,
  });
  const progress = writers.progress.filter(({ turn }) => turn === taken.deliver?.turn.number);
  const workspace = { network: [], ...(write && { write }) };
  return {
    ...usual,
    goal: { ...goal, submission: { ...goal.submission, workspace } },
    duty: dutyOf(question),
    grant,
    capsule: { ...writers, ...briefFor(question, progress), grant },
  };
}
