import type { DeliveryRow } from '@countersign/prisma/client';
import type { Channel } from '@countersign/workflows/protocol/channel';
import type { WebClient } from '@slack/web-api';
import { whoCanDecide } from '../../gates/deciders';
import { newId } from '../../service/ids';
import { chooseNotices, composeMessage } from '../message';
import { type Post, SendError } from '../post';
import { connectionOf } from '../read-channels';
import { asWritten, cardOf, mostItems } from './card';
import { type CardContent, progressOf } from './card-updates';
import { withSlack } from './client';

const mostMentions = 10;

export async function sendSlack(
  post: Post,
  channel: Channel,
  { recipient }: DeliveryRow,
  rows: DeliveryRow[],
): Promise<void> {
  const { db } = post;
  const { name, slack: app } = await connectionOf(db, channel);
  if (!app) throw new SendError(`The connection "${name}" has no \`slack\`.`);
  const { shown, left } = chooseNotices(rows, mostItems);
  const gateIds = [
    ...new Set(shown.flatMap((notice) => ('gateId' in notice ? notice.gateId : []))),
  ];
  // Counted before the card is drawn, so that a vote in between causes an update.
  const progress = await progressOf(db, gateIds);
  const message = await composeMessage(post, { shown, left });
  const asked = message.items.flatMap(({ ballot }) => ballot?.gate ?? []);
  const room = channel.slack?.channel;

  if (app.appToken && shown.some(({ type }) => type === 'channel.test')) {
    // Otherwise a wrong app token would show only when somebody pressed a button.
    await withSlack(post, { ...app, name }, app.appToken, (slack) =>
      slack.apps.connections.open({}),
    );
  }
  await withSlack(post, { ...app, name }, app.botToken, async (slack) => {
    const mentions = room ? await mentionsFor(post, slack, asked) : {};
    const { channel: conversation, ts } = await slack.chat.postMessage({
      channel: room ?? (await idOf(slack, recipient)),
      ...cardOf(message, { buttons: Boolean(app.appToken), mentions }),
      ...asWritten,
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    });
    if (asked.length === 0 || !conversation || !ts) return;
    const content: CardContent = { version: 1, shown, left, mentions };
    const where = { project: channel.project, channel: channel.name, connection: name, recipient };
    await db.slackCard.create({
      data: { id: newId('card'), ...where, conversation, ts, content, gateIds, progress },
    });
  });
}

async function idOf(slack: WebClient, email: string): Promise<string> {
  const { user } = await slack.users.lookupByEmail({ email });
  if (user?.id && /^[A-Z0-9]+$/.test(user.id)) return user.id;
  throw new SendError(`Slack knows nobody as ${email}.`, { final: true });
}

/** Someone whom Slack cannot find goes unmentioned, and the card is posted all the same. */
async function mentionsFor(
  { db }: Post,
  slack: WebClient,
  gateIds: string[],
): Promise<Record<string, string[]>> {
  const lookups = new Map<string, Promise<string[]>>();
  const mentions: Record<string, string[]> = {};
  for (const gateId of gateIds) {
    const people = (await whoCanDecide(db, gateId)).slice(0, mostMentions);
    const ids = people.map(({ email }) => {
      const lookup =
        lookups.get(email) ??
        idOf(slack, email).then(
          (id) => [id],
          () => [],
        );
      lookups.set(email, lookup);
      return lookup;
    });
    mentions[gateId] = (await Promise.all(ids)).flat();
  }
  return mentions;
}
