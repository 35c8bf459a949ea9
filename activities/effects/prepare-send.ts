import type { GoalRow, Transaction } from '@countersign/prisma/client';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import type { Plan } from '@countersign/workflows/protocol/effect';
import { workOf } from '@countersign/workflows/rules/budget-scope';
import { phaseOf } from '@countersign/workflows/rules/duty';
import { answeredTask, isSettled, sendToFollow } from '@countersign/workflows/rules/sends';
import { eventsOf, frozenIn, malformedIn, type Story } from '@countersign/workflows/rules/story';
import type { InLine, TurnInput, Unsent } from '@countersign/workflows/turn/activities';
import { answerMessage, remoteCapsule, stepToSend, taskMessage } from '../agents/a2a/message';
import { shortfallBeforeTurn } from '../budgets/work-charges';
import { ask, settleAndTime } from '../gates/open-gate';
import { getBlob, putObject } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { isPaused, pauseOn } from '../pause/paused';
import { whyLate } from '../turns/end-turn';
import { buildCapsule, shortTextOf } from '../turns/seal-capsule';

/**
 * Before a remote agent's turn: puts its message before an `action` gate, and says what the send
 * waits for. `null` once the turn may go on: to follow the task, or to end. Hold the Goal's lock.
 */
export async function prepareSend(
  tx: Transaction,
  goal: GoalRow,
  input: TurnInput,
  { hasBegun }: { hasBegun: boolean },
): Promise<Unsent | InLine | null> {
  const [frozen] = eventsOf(await readStory(tx, goal.id, ['goal.frozen']), 'goal.frozen');
  const agent = frozen?.content.roster.find((entry) => entry.agent.name === input.agent)?.agent;
  if (!frozen || agent?.adapter !== 'a2a' || (await whyLate(tx, goal.id, input.duty))) return null;

  const story = await readStory(tx, goal.id);
  const send = sendToFollow(story, input);
  if (send && isSettled(send)) return null;
  if (send?.progress.state === 'asking') {
    const row = await tx.gate.findUniqueOrThrow({ where: { id: send.progress.gate } });
    const { status, expiresInMs } = await settleAndTime(tx, row);
    if (status === 'open') return { kind: 'held', againInMs: expiresInMs };
    return prepareSend(tx, goal, input, { hasBegun });
  }
  const scope = workOf(goal, agent.name);
  if ((await pauseOn(tx, scope)) || (await isPaused(tx, goal))) return { kind: 'held' };
  // No task is started for a turn that a budget will not let in.
  const spender = { goal, agent: agent.name };
  if (!hasBegun && (await shortfallBeforeTurn(tx, spender, { counted: true }))) return null;
  if (send) return { kind: 'unsent', gateId: send.id };

  const plan = await planSend(tx, story, agent, input);
  const about = { version: 1, goal: frozen.link.content, run: goal.run } as const;
  await ask(tx, goal, story, { kind: 'action', ...about, plan });
  return prepareSend(tx, goal, input, { hasBegun });
}

async function planSend(
  tx: Transaction,
  story: Story,
  agent: Agent,
  { number: turn, duty, artifact }: TurnInput,
): Promise<Plan> {
  const attachments = [];
  for (const { name, digest } of frozenIn(story).content.submission.attach) {
    attachments.push({ name, path: name, ...shortTextOf(await getBlob(tx, digest)) });
  }
  const request = { agent, turn, duty, artifact, attachments, setupFailure: null };
  const capsule = remoteCapsule(await buildCapsule(tx, story, request));
  const again = Boolean(malformedIn(story, turn));
  const answered = again ? null : answeredTask(story, { turn, agent: agent.name, duty });
  const message = answered
    ? answerMessage(answered)
    : taskMessage({ phase: phaseOf(duty), capsule });
  return {
    version: 1,
    artifact: null,
    steps: [stepToSend(agent, message)],
    send: { turn, agent: agent.name, duty, capsule: await putObject(tx, capsule), again },
  };
}
