import { type Database, openDatabase } from '@countersign/prisma/client';
import { Client, Connection } from '@temporalio/client';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Goals, goalsOn } from '../harness/goals';
import { recordHistories } from '../harness/histories';
import { startPagedSource } from '../harness/paged-source';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';
import { HOOK_SECRET, watchOver } from '../harness/watching';
import { startWebhookReceiver } from '../harness/webhook-receiver';

let service: TestService;
let api: Goals['api'];
let db: Database;
let source: Awaited<ReturnType<typeof startPagedSource>>;
let receiver: Awaited<ReturnType<typeof startWebhookReceiver>>;
let temporal: Client;

beforeAll(async () => {
  service = await startService({ env: { HOOK_SECRET } });
  api = goalsOn(service).api;
  db = openDatabase(service.databaseUrl);
  temporal = new Client({
    connection: await Connection.connect({ address: service.temporalAddress }),
  });
  [source, receiver] = [
    await startPagedSource(),
    await startWebhookReceiver(new Webhook(HOOK_SECRET)),
  ];
  // The transaction that takes a Round to a stage waits while the test holds that stage's lock.
  await db.$executeRawUnsafe(`
    CREATE FUNCTION hold_stage() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_advisory_xact_lock_shared(6, hashtext(NEW.stage)); RETURN NEW; END $$;
    CREATE TRIGGER hold_stage BEFORE UPDATE ON "Round" FOR EACH ROW EXECUTE FUNCTION hold_stage()`);
  const webhook = { url: receiver.url, secret: { env: 'HOOK_SECRET' } };
  const http = { url: source.url, items: 'body.items', next: 'body.next' };
  const definitions = [
    { kind: 'channel', name: 'ops', webhook, events: ['service.paused'] },
    watchOver([{ name: 'vendor', http, record: { object: 'row.id' } }]),
  ];
  await api().definition.apply.mutate({ definitions });
});
afterAll(async () => {
  if (temporal) await recordHistories(temporal, '-rounds');
  await Promise.all([db?.$disconnect(), temporal?.connection.close()]);
  source?.stop();
  receiver?.stop();
  await service?.stop();
});

async function askAbout(object) {
  source.add({ id: object, risk: 0.6 });
  return (await api().watch.run.mutate({ name: 'risks' })).id;
}

async function expectOneOfEach(id, object) {
  await until(
    'the Round to close',
    async () => (await db.round.findUnique({ where: { id } })).closing,
    120_000,
  );
  expect(await api().watch.round.query({ id })).toMatchObject({
    coverage: 'verified',
    executions: [{ status: 'confirmed' }],
  });
  expect(await db.ledgerEntry.count({ where: { key: { endsWith: id } } })).toBe(3);
  expect((await service.json(['watch', 'run', 'risks'])).executions).toEqual([]);
  return receiver.requests.filter(({ body }) => JSON.parse(body).data.items?.[0].object === object);
}

function heldBefore(stage, object, strike) {
  const hold = async (tx) => {
    await tx.$executeRaw`SELECT pg_advisory_xact_lock(6, hashtext(${stage}))`;
    const id = await askAbout(object);
    const waiting = () =>
      db.$executeRaw`SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND classid = 6 AND NOT granted`;
    await until(`the Round to reach ${stage}`, waiting);
    await strike(id);
    return id;
  };
  return db.$transaction(hold, { timeout: 170_000 });
}

it.each(['collect', 'decide', 'act', 'read_back', 'closed'])(
  'closes once and reports once after a kill -9 on the way to the stage %s',
  async (stage) => {
    const id = await heldBefore(stage, stage, async () => {
      if (stage === 'read_back')
        await until('the report', () =>
          db.delivery.findFirst({ where: { status: 'sent', body: { contains: stage } } }),
        );
      await service.kill('worker');
    });
    expect(await expectOneOfEach(id, stage)).toHaveLength(1);
  },
);

it('collects again after a kill -9 while a source answers', async () => {
  const asked = source.requests.length;
  source.fault = 'slow';
  const id = await askAbout('mid-request');
  await until('the request', () => source.requests.length > asked);
  source.fault = null;
  await service.kill('worker');
  expect(await expectOneOfEach(id, 'mid-request')).toHaveLength(1);
});

it('sends the same message again after a kill -9 before the channel has answered', async () => {
  const had = receiver.requests.length;
  receiver.answers.push('silence');
  const id = await askAbout('mid-delivery');
  await until('the request', () => receiver.requests.length > had);
  await service.kill('worker');
  const [unanswered, ...again] = await expectOneOfEach(id, 'mid-delivery');
  expect(again).toEqual([unanswered]);
});

it('takes up a Round whose workflow someone has ended', async () => {
  const id = await heldBefore('act', 'terminated', (round) =>
    temporal.workflow.getHandle(round).terminate(),
  );
  expect(await expectOneOfEach(id, 'terminated')).toHaveLength(1);
  expect((await service.cli(['audit', 'verify'])).exitCode).toBe(0);
});
