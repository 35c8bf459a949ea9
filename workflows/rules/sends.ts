import type { Plan, Send } from '../protocol/effect';
import type { Gate } from '../protocol/gate';
import { type Progress, progressOf } from './progress';
import { eventsOf, gatesIn, type Story } from './story';

/** A plan that sends a remote agent its task. Its id is that of its `action` gate. */
export interface Sending extends Send {
  id: string;
  plan: Plan;
  progress: Progress;
}

export type SendFor = Pick<Send, 'turn' | 'agent' | 'duty'>;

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
export function sendFor(story: Story, { turn, agent, duty }: SendFor): Sending | undefined {
  const isSame = (other: Pick<Send, 'agent' | 'duty'>): boolean =>
    other.agent === agent && nameOf(other.duty) === nameOf(duty);
  const last = sendsIn(story).findLast(isSame);
  if (!last || last.turn === turn) return last;
  const since = eventsOf(story, 'turn.ended')
    .map(({ content }) => content)
    .filter((ended) => isSame(ended) && ended.number >= last.turn && ended.number < turn);
  return since.every(({ status }) => status === 'paused') ? last : undefined;
}

export function isSettled({ progress }: Sending): boolean {
  return progress.state !== 'asking' && progress.state !== 'ready';
}

function nameOf(duty: Send['duty']): string {
  return [duty.kind, 'round' in duty && duty.round, 'role' in duty && duty.role].join('/');
}
