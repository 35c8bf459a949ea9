import { createCourier, forgetOldDeliveries } from '@countersign/activities/channels/courier';
import type { Post } from '@countersign/activities/channels/post';
import { createSlackSockets } from '@countersign/activities/channels/slack/sockets';
import { type Chore, startChore } from './chore';

// NOTIFY starts the sending. This only catches retries, intervals, and cards that are behind.
const dispatchEveryMs = 1000;
const followEveryMs = 2000;
const forgetEveryMs = 3_600_000;

/** Chores of their own, so that a slow mail server never holds up the outbox that carries votes. */
export function startNotifier(post: Post, signal: AbortSignal): Chore {
  const chore = (name: string, everyMs: number, work: () => Promise<void>): Chore =>
    startChore({ name, everyMs, log: post.log, signal }, work);
  const nudge = (): void => sending.nudge();
  const courier = createCourier(post, nudge);
  const sockets = createSlackSockets(post, nudge);
  const sending = chore('sending notifications', dispatchEveryMs, courier.dispatch);
  const chores = [
    sending.done.then(courier.idle),
    chore('connecting to Slack', followEveryMs, sockets.follow).done.then(sockets.close),
    chore('forgetting old deliveries', forgetEveryMs, () => forgetOldDeliveries(post.db)).done,
  ];
  return { nudge, done: Promise.all(chores).then(() => {}) };
}
