import type { Effect, Plan, Send } from '../protocol/effect';
import type { Gate } from '../protocol/gate';
import { sameDuty } from './duty';
import { describeRefusal, type Progress, progressOf } from './progress';
import { decisionOn, effectsIn, eventsOf, gatesIn, landed, malformedIn, type Story } from './story';

/** A plan that sends a remote agent its task. Its id is that of its `action` gate. */
export interface Sending extends Send {
  id: string;
  plan: Plan;
  progress: Progress;
}

type Work = Pick<Send, 'agent' | 'duty'>;
type SendFor = Work & { turn: number };

/** Such a gate is neither an adoption, a commit nor a revert, and never ends its Goal. */
export function isSend({ request }: Pick<Gate, 'request'>): boolean {
  return request.kind === 'action' && request.plan.send !== undefined;
}

/** Oldest first. */
export function sendsIn(story: Story): Sending[] {
  return gatesIn(story).flatMap(({ id, request }) => {
    if (request.kind !== 'action' || !request.plan.send) return [];
    const { plan } = request;
    return { ...request.plan.send, id, plan, progress: progressOf(story, id, plan) };
  });
}

/** The latest send that this turn is to follow: its own, or that of the turn that a pause stopped. */
function sendFor(story: Story, next: SendFor): Sending | undefined {
  const last = sendsIn(story).findLast((send) => isSameWork(send, next) && send.turn <= next.turn);
  if (!last || last.turn === next.turn) return last;
  const since = eventsOf(story, 'turn.ended')
    .map(({ content }) => content)
    .filter(
      (turn) => isSameWork(turn, next) && turn.number >= last.turn && turn.number < next.turn,
    );
  const wasPaused = since.length > 0 && since.every(({ status }) => status === 'paused');
  return wasPaused ? last : undefined;
}

/** The same, unless its answer was malformed, and so another send is due. */
export function sendToFollow(
  story: Story,
  { number: turn, agent, duty }: Work & { number: number },
): Sending | undefined {
  const send = sendFor(story, { turn, agent, duty });
  return malformedIn(story, turn) && !(send?.again && send.turn === turn) ? undefined : send;
}

export function isSettled({ progress }: Sending): boolean {
  return progress.state !== 'asking' && progress.state !== 'ready';
}

/** Whether a remote agent's turn must wait for its send before the next attempt. */
export function awaitsSend(story: Story, turn: Work & { number: number }): boolean {
  const send = sendToFollow(story, turn);
  return !send || !isSettled(send);
}

/** What the remote agent answered to the send, once it has landed. */
export function receivedBy(story: Story, { id }: Pick<Sending, 'id'>): Effect['output'] | null {
  return effectsIn(story).find((effect) => effect.gate === id && landed(effect))?.output ?? null;
}

/** Why the send did not land. */
export function whyUnsent({ progress }: Sending): string {
  if (progress.state === 'declined')
    return `Nothing was sent. ${describeRefusal(progress.decision)}`;
  return progress.state === 'stopped' ? progress.reason : 'Nothing was sent.';
}

/** The task whose question people have answered since this agent's last turn at this duty. */
export function answeredTask(story: Story, next: SendFor): { task: string; answer: string } | null {
  const turns = eventsOf(story, 'turn.ended').map(({ content }) => content);
  const asked = turns.findLast((turn) => isSameWork(turn, next));
  if (asked?.status !== 'needs_input') return null;
  const send = sendFor(story, { ...next, turn: asked.number });
  const task = send && receivedBy(story, send)?.task;
  const gate = gatesIn(story).find(
    ({ request }) => request.kind === 'question' && request.turn === asked.number,
  );
  const decision = gate && decisionOn(story, gate.id);
  if (typeof task !== 'string' || decision?.status !== 'answered') return null;
  const answers = decision.votes.filter(({ verb }) => verb === 'answer');
  return { task, answer: answers.map(({ comment }) => comment).join('\n\n') };
}

/**
 * The remote tasks that may not have ended, since no turn has had their result. If the work
 * `resumes`, those of paused turns are left out.
 */
export function tasksLeftOpen(
  story: Story,
  { resumes }: { resumes: boolean },
): { agent: string; task: string }[] {
  const spared = eventsOf(story, 'turn.ended')
    .filter(
      ({ content }) => content.status === 'completed' || (resumes && content.status === 'paused'),
    )
    .map(
      ({ content: { number, agent, duty } }) => sendFor(story, { turn: number, agent, duty })?.id,
    );
  const latest = new Map<string, Sending>();
  for (const send of sendsIn(story)) {
    const task = receivedBy(story, send)?.task;
    if (typeof task === 'string') latest.set(task, send);
  }
  return [...latest]
    .filter(([, { id }]) => !spared.includes(id))
    .map(([task, { agent }]) => ({ agent, task }));
}

function isSameWork(one: Work, other: Work): boolean {
  return one.agent === other.agent && sameDuty(one.duty, other.duty);
}
