import type { DeliveryRow } from '@countersign/prisma/client';
import type { Webhook } from '@countersign/workflows/protocol/channel';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { fetch } from 'undici';
import { causeOf } from '../../gateway/models/upstream';
import { dispatcherTo } from '../outbound';
import { type Post, SendError } from '../post';
import { payloadOf } from './payload';
import { signedHeaders } from './sign';

export async function sendWebhook(
  post: Post,
  channel: string,
  { url, secret }: Webhook,
  row: DeliveryRow,
): Promise<void> {
  const body = row.body ?? (await keepBody(post, row));
  const key = await post.secrets.resolve(secret, `The channel "${channel}"`);
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'Countersign',
    ...signedHeaders(key, row.id, new Date(), body),
  };
  const { host } = new URL(url);
  const dispatcher = dispatcherTo(url, post.env);
  const signal = AbortSignal.timeout(post.timings.timeoutMs);
  try {
    const request = { method: 'POST', headers, body, signal, dispatcher };
    const response = await fetch(url, { ...request, redirect: 'manual' }).catch((error) => {
      const reason = signal.aborted ? 'it did not answer in time' : messageOf(causeOf(error));
      throw new SendError(`Could not reach ${host}: ${reason}.`);
    });
    // What it answers is neither read nor kept: it could hold anything.
    await response.body?.cancel().catch(() => {});
    if (!response.ok) throw refusalOf(host, response.status, response.headers.get('retry-after'));
  } finally {
    await dispatcher.destroy();
  }
}

async function keepBody(post: Post, row: DeliveryRow): Promise<string> {
  const body = post.secrets.scrub(JSON.stringify(await payloadOf(post, row)));
  await post.db.delivery.updateMany({ where: { id: row.id, body: null }, data: { body } });
  return body;
}

function refusalOf(host: string, status: number, retryAfter: string | null): SendError {
  const answered = `${host} answered ${status}`;
  if (status >= 300 && status < 400) {
    return new SendError(
      `${answered}. Redirects are not followed: give the channel the final address.`,
    );
  }
  if (status === 410) return new SendError(`${answered}: it wants no more.`, { final: true });
  return new SendError(`${answered}.`, { waitMs: (Number(retryAfter) || 0) * 1000 });
}
