import { join } from 'node:path';
import { Capsule } from '@countersign/workflows/protocol/capsule';
import { keepsFiles, phaseOf } from '@countersign/workflows/rules/duty';
import { receivedBy, sendToFollow, whyUnsent } from '@countersign/workflows/rules/sends';
import { withGoal } from '../../goals/lock-goal';
import { recordSetback } from '../../goals/record-setback';
import { getObject } from '../../ledger/blobs';
import { readStory, record } from '../../ledger/chain';
import { Handle, SendInput } from '../../packs/a2a/outgoing';
import type { Dependencies } from '../../service/dependencies';
import { type Assignment, type Attempt, withinTimeout } from '../../turns/attempt';
import { misfitOf } from '../../turns/clean-answer';
import { withScratch } from '../../work/scratch';
import type { Shift } from '../../work/shift';
import type { AgentResult } from '../adapter';
import { followRemoteAgent, type RemoteRequest } from './a2a-adapter';
import { cancelTask } from './cancel';

type Sent = Pick<RemoteRequest, 'capsule' | 'message' | 'handle'>;

/** An attempt at a remote agent's turn. Nothing runs here, so there is no sandbox and no setup. */
export async function attemptRemotely(
  dependencies: Dependencies,
  assignment: Assignment,
  shift: Shift,
): Promise<Attempt> {
  const { db, workspaces } = dependencies;
  const { goal, member, duty, lease, artifact } = assignment;
  const story = await readStory(db, goal.id);
  const send = sendToFollow(story, { number: lease.turn, agent: member.agent.name, duty });
  if (!send) throw new Error(`Turn ${lease.turn} has no send`);
  const received = receivedBy(story, send);
  if (!received) {
    const end = { kind: 'fault', message: whyUnsent(send) } as const;
    const run = { end, output: '', program: null, capsule: null, sandbox: null };
    return { run, interruption: shift.interruption(), snapshot: null };
  }

  const capsule = await getObject(db, send.capsule, Capsule);
  await withGoal(db, goal.id, (tx) =>
    record(tx, goal.id, `${send.turn}/${send.id}`, { type: 'capsule.sealed', content: capsule }),
  );
  const { message } = SendInput.parse(send.plan.steps[0]?.input);
  const sent = { capsule, message, handle: Handle.parse(received) };
  return withScratch(dependencies, async (root) => {
    const folder = keepsFiles(goal, duty) ? join(root, 'checkout') : null;
    const revision = { goalId: goal.id, base: goal.base, artifact };
    const checkout = folder === null ? null : await workspaces.checkout(revision, folder);
    const result = await followOrCancel(dependencies, assignment, { ...sent, folder }, shift);
    const isDone = result.end.kind === 'answered';
    return {
      run: { ...result, capsule: send.capsule, sandbox: null },
      interruption: shift.interruption(),
      snapshot: checkout && isDone ? await checkout.snapshot() : null,
    };
  });
}

async function followOrCancel(
  dependencies: Dependencies,
  { goal, member: { agent }, duty, onActivity }: Assignment,
  { folder: checkout, ...sent }: Sent & { folder: string | null },
  shift: Shift,
): Promise<AgentResult> {
  let task = sent.handle.task;
  const onTask = (id: string): void => {
    task = id;
  };
  const request = { ...sent, agent, phase: phaseOf(duty), checkout, onTask, onActivity };
  const result = await withinTimeout(agent.timeout, shift.signal, (signal) =>
    followRemoteAgent(dependencies, { ...request, signal }),
  );
  const { end } = result;
  // Another attempt, or the turn after the pause, follows the same task.
  const goesOn = ['lost', 'paused'].includes(shift.interruption()?.kind ?? '');
  if (task && !goesOn && (end.kind === 'aborted' || end.kind === 'fault')) {
    const doubt = await cancelTask(dependencies, agent, task);
    if (doubt) await recordSetback(dependencies.db, goal.id, dependencies.secrets.scrub(doubt));
  }
  const message = end.kind === 'answered' && misfitOf(end.answer, sent.capsule);
  return message ? { ...result, end: { kind: 'malformed', message } } : result;
}
