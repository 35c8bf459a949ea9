import type { Database, Transaction } from '@countersign/prisma/client';
import { Carried } from '@countersign/workflows/protocol/notice';
import { Version } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';
import { composeMessage } from '../message';
import { type Post, SendError } from '../post';
import { queueDeliveries } from '../queue';
import { readConnections } from '../read-channels';
import { asWritten, cardOf } from './card';
import { withSlack } from './client';

const batchSize = 100;
// Votes can be voided, and a closing must never be cancelled out by that.
const closingWeight = 100_000;

export const CardContent = z.object({
  version: Version,
  shown: z.array(Carried),
  /** How many notices it only counts. */
  left: z.int(),
  mentions: z.record(z.string(), z.array(z.string())),
});
export type CardContent = z.infer<typeof CardContent>;

/** A number that changes whenever one of these gates gets a vote or closes. */
export async function progressOf(db: Transaction, gateIds: string[]): Promise<number> {
  const closed = await db.gate.count({ where: { id: { in: gateIds }, status: { not: 'open' } } });
  return closed * closingWeight + (await db.vote.count({ where: { gateId: { in: gateIds } } }));
}

/**
 * Queues an update for each card that its gates have left behind. It compares state, and listens
 * for no event, so it misses no way of closing a gate, nor one that closed while its card was posted.
 */
export async function queueCardUpdates(db: Database): Promise<void> {
  const behind = await db.$queryRaw<{ id: string; now: number; isLive: boolean }[]>`
    SELECT card.id, (gates.closed * ${closingWeight} + votes.count)::int AS now, gates.open > 0 AS "isLive"
    FROM "SlackCard" card,
      LATERAL (SELECT count(*) FILTER (WHERE status <> 'open') AS closed,
                      count(*) FILTER (WHERE status = 'open') AS open
               FROM "Gate" WHERE id = ANY(card."gateIds")) gates,
      LATERAL (SELECT count(*) FROM "Vote" WHERE "gateId" = ANY(card."gateIds")) votes
    WHERE card.live AND (gates.closed * ${closingWeight} + votes.count <> card.progress OR gates.open = 0)
    LIMIT ${batchSize}`;
  for (const { id, now, isLive } of behind) {
    await db.$transaction(async (tx) => {
      const { count } = await tx.slackCard.updateMany({
        where: { id, live: true, ...(isLive && { progress: { not: now } }) },
        data: { progress: now, live: isLive },
      });
      if (count === 0) return;
      const { project, channel, recipient, gateIds } = await tx.slackCard.findUniqueOrThrow({
        where: { id },
      });
      const notice = { type: 'gate.decided', project, gateId: gateIds[0] ?? '' } as const;
      await queueDeliveries(tx, crypto.randomUUID(), notice, [
        { project, channel, medium: 'slack', recipient, cardId: id },
      ]);
    });
  }
}

/** Draws the card again from how its gates stand now, so the order of updates does not matter. */
export async function updateCard(post: Post, cardId: string): Promise<void> {
  const card = await post.db.slackCard.findUniqueOrThrow({ where: { id: cardId } });
  const name = card.connection;
  const connections = await readConnections(post.db, card.project);
  const app = connections.find((connection) => connection.name === name)?.slack;
  if (!app) throw new SendError(`The connection "${name}" is gone.`, { final: true });
  const { shown, left, mentions } = CardContent.parse(card.content);
  const message = await composeMessage(post, { shown, left });
  await withSlack(post, { ...app, name }, app.botToken, (slack) =>
    slack.chat.update({
      channel: card.conversation,
      ts: card.ts,
      ...cardOf(message, { buttons: Boolean(app.appToken), mentions }),
      ...asWritten,
    }),
  );
}
