import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { notifying } from '@countersign/test/harness/notifying';
import { until } from '@countersign/test/harness/until';
import { startWebhookReceiver } from '@countersign/test/harness/webhook-receiver';
import { Webhook } from 'standardwebhooks';
import { expect, it, onTestFinished } from 'vitest';
import { announce } from '../announce';
import { createCourier } from '../courier';
import { fanOut } from '../fan-out';
import { claimLane } from '../lanes';
import { listDeliveries } from '../list-deliveries';
import { SendError } from '../post';
import { nextTry } from '../retry';
import { signedHeaders } from './sign';

const secret = `whsec_${Buffer.from('a planted key of some length').toString('base64')}`;
const paused = { type: 'service.paused', project: '*', text: 'Paused.', path: '/' } as const;

async function hooked(channel = {}, timings = {}) {
  const receiver = await startWebhookReceiver(new Webhook(secret));
  onTestFinished(() => receiver.stop());
  const bench = await notifying({ SECRET: secret }, timings);
  const webhook = { url: receiver.url, secret: { env: 'SECRET' } };
  await bench.apply({ kind: 'channel', name: 'ops', webhook, ...channel });
  const deliveries = () => listDeliveries(bench.admin, { offset: 0, limit: 100 });
  return { ...bench, receiver, deliveries };
}

it('sends the same id and bytes at each attempt, signed, and follows no redirect', async () => {
  const { db, receiver, send, later, deliveries } = await hooked({ events: ['gate.opened'] });
  receiver.answers.push(500, 307);
  const { gateId, goalId, vote } = await goalAtGate(db);
  await send();
  await send();
  expect(await deliveries()).toMatchObject([
    { status: 'pending', attempts: 1, error: expect.stringContaining('500') },
  ]);

  await vote('approve', await callerWith(db, 'approver'));
  await later();
  await later();

  const [first] = receiver.requests;
  expect(receiver.requests).toEqual([first, first, first]);
  expect(first).toMatchObject({ verified: true, path: '/hook' });
  expect(JSON.parse(first.body)).toMatchObject({
    version: 1,
    id: first.id,
    type: 'gate.opened',
    data: {
      id: gateId,
      goal: goalId,
      status: 'open',
      url: `http://127.0.0.1:7000/gates/${gateId}`,
    },
  });
  expect(await deliveries()).toMatchObject([{ status: 'sent', attempts: 3, error: null }]);
});

it('sends nothing of a transaction that was rolled back, and each other notice once', async () => {
  const { db, receiver, send } = await hooked();
  const undone = db.$transaction(async (tx) => {
    await announce(tx, { ...paused, text: 'Never' });
    throw new Error('Undone');
  });
  await expect(undone).rejects.toThrow('Undone');
  const texts = Array.from({ length: 12 }, (_, index) => `Notice ${index}`);
  for (const text of texts) await announce(db, { ...paused, text });
  await Promise.all([send(), send(), send()]);
  expect(
    receiver
      .events()
      .map(({ data }) => data.text)
      .sort(),
  ).toEqual(texts.sort());
});

it('takes over from a worker that died holding the lane', async () => {
  const { db, post, receiver, send, later } = await hooked();
  await announce(db, paused);
  await fanOut(post);
  await claimLane(db);
  await send();
  expect(receiver.requests).toEqual([]);
  await later();
  expect(receiver.requests).toHaveLength(1);
});

it('lets neither a vote nor another channel wait for a receiver that hangs', async () => {
  const { db, post, receiver, apply } = await hooked();
  receiver.answers.push('silence');
  const { vote } = await goalAtGate(db);
  const courier = createCourier(post, () => {});
  await courier.dispatch();
  await until('the request', () => receiver.requests.length === 1);
  await apply({
    kind: 'channel',
    name: 'other',
    webhook: { url: receiver.url, secret: { env: 'SECRET' } },
  });

  await vote('approve', await callerWith(db, 'approver'));
  await courier.dispatch();

  await until('the other channel', () =>
    receiver.events().some(({ type }) => type === 'gate.decided'),
  );
  expect(await db.delivery.count({ where: { channel: 'ops', attempts: 0 } })).toBe(2);
  receiver.stop();
  await courier.idle();
});

it('times out, and fails for good once its time is up', async () => {
  const { db, receiver, send, deliveries } = await hooked({}, { timeoutMs: 200, giveUpAfterMs: 1 });
  receiver.answers.push('silence');
  await announce(db, paused);
  await send();
  expect(await deliveries()).toMatchObject([
    { status: 'failed', error: expect.stringContaining('in time') },
  ]);
});

it('backs off to an hour, for a day, and waits as long as it is asked to', () => {
  const timings = { firstRetryMs: 5000, giveUpAfterMs: 86_400_000, timeoutMs: 1 };
  const queuedAt = new Date(0);
  const waits = [];
  for (let now = queuedAt; now && waits.length < 100; ) {
    const next = nextTry({ attempts: waits.length, queuedAt }, null, timings, now);
    if (next) waits.push((next.getTime() - now.getTime()) / 1000);
    now = next;
  }
  expect([waits.slice(0, 3), waits.at(-1), waits.length]).toEqual([[5, 10, 20], 3600, 33]);
  const asked = new SendError('', { waitMs: 90_000 });
  expect(nextTry({ attempts: 0, queuedAt }, asked, timings, queuedAt)).toEqual(new Date(90_000));
});

it.each([
  ['any text', 'open sesame!', { format: 'raw' }],
  ['bare base64, read as text', 'c2VjcmV0IGtleQ==', { format: 'raw' }],
  ['bare base64, decoded', 'c2VjcmV0IGtleQ==', undefined],
] as const)('signs with a secret that is %s', (_name, key, options) => {
  const headers = signedHeaders(key, 'msg_1', new Date(), '{"a":1}');
  expect(new Webhook(key, options).verify('{"a":1}', headers)).toEqual({ a: 1 });
  expect(() => new Webhook(key, options).verify('{"a":2}', headers)).toThrow('signature');
});
