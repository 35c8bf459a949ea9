import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openDatabase } from '@countersign/prisma/client';
import { Client, Connection } from '@temporalio/client';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { callModel, fix, type Goals, goalsOn } from '../harness/goals';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { startService, type TestService } from '../harness/service';

const providerKey = 'dummy-provider-key-5f1c9a';
const handedKey = 'dummy-handed-key-77b2e0';

let service: TestService;
let goals: Goals;
beforeAll(async () => {
  service = await startService({ env: { PROVIDER_KEY: providerKey, HANDED_KEY: handedKey } });
  goals = goalsOn(service);
});
afterAll(() => service?.stop());

/** A provider in front of a new scripted model, and the fields of an agent that uses it. */
async function provide(name, script) {
  const model = await startScriptedModel(script);
  onTestFinished(() => model.stop());
  const provider = {
    kind: 'provider',
    name,
    api: 'openai',
    url: model.urlFor('openai'),
    key: { env: 'PROVIDER_KEY' },
    models: { small: scriptedPrice },
  };
  await goals.api().definition.apply.mutate({ definitions: [provider] });
  return { model, agent: { provider: name, model: 'small' } };
}

describe('a budget', () => {
  it('of $0.50 holds against twenty calls at once, and a raise goes on from the work', async () => {
    const { model, agent } = await provide('greedy', () => ({
      usage: { output: 4000 },
      delayMs: 300,
    }));
    const script = `if test -f draft; then rm draft; ${fix}; else touch draft; ${callModel(20)}; fi`;
    const { id } = await goals.mend(script, { agent, budget: { usd: 0.5 } });

    const gate = await goals.gate(id);
    expect(gate).toMatchObject({ kind: 'budget', request: { dimension: 'usd' } });
    expect(model.served().microUsd).toBeGreaterThan(400_000);
    expect(model.served().microUsd).toBeLessThanOrEqual(500_000);
    expect(gate.spent.microUsd).toBe(model.served().microUsd);

    await goals.vote(id, 'approve');
    await goals.vote(id, 'approve');
    const receipt = await goals.receipt(id);
    expect(receipt).toMatchObject({ outcome: 'adopted', budget: gate.request.to });
    expect(receipt.turns.map((turn) => turn.status)).toEqual(['exhausted', 'completed']);
    expect(receipt.spent).toMatchObject({
      microUsd: model.served().microUsd,
      estimatedMicroUsd: 0,
    });
  });

  it('of turns asks before the turn that it cannot pay for', async () => {
    const { id } = await goals.mend('echo wrong >> src/answer.txt', { budget: { turns: 1 } });

    expect((await goals.gate(id)).request).toMatchObject({ dimension: 'turns', to: { turns: 2 } });
    expect((await goals.show(id)).turns).toHaveLength(1);
  });

  it('below one call is refused for free', async () => {
    const { model, agent } = await provide('unused', () => ({}));
    const { id } = await goals.mend(callModel(), { agent, budget: { usd: 0.0001 } });

    expect((await goals.receipt(id)).reason).toContain('below one call');
    expect(model.calls).toEqual([]);
  });
});

describe('a secret', () => {
  it('that goes missing in mid-Goal is waited for, and the Goal says why', async () => {
    const file = join(service.home, 'key-file');
    await writeFile(file, 'dummy-key-in-a-file');
    const script = `if grep -q Proceed; then ${fix}; else echo '{"question":"?"}'; fi`;
    const { id } = await goals.mend(script, { agent: { env: { KEY: { file } } } });
    await goals.gate(id);
    await rm(file);
    await goals.vote(id, 'answer', 'Proceed');

    await goals.until(id, 'to say why', (goal) =>
      goal.timeline.at(-1).text.includes('Write the secret there'),
    );
    await writeFile(file, 'dummy-key-in-a-file');
    expect((await goals.gate(id)).kind).toBe('adopt');
  });

  it('reaches no log, table or history, and no agent that it was not handed to', async () => {
    const echo = { status: 400, message: `Bad key ${providerKey}` };
    const { model, agent } = await provide('echoing', () => ({ error: echo }));
    const env = { HANDED: { env: 'HANDED_KEY' } };
    const look = `{ env; cat /proc/*/environ /proc/*/cmdline; ${callModel()}; } 2>&1 | tr a-z A-Z`;
    const nosy = await goals.mend(`${look} >&2; ${fix}; echo "I hold $HANDED"`, {
      agent: { ...agent, env },
    });
    const leaky = await goals.mend(`${fix}; echo $HANDED > leak`, { agent: { env }, repairs: 0 });
    const crashing = await goals.mend('echo $HANDED >&2; exit 1', { agent: { env } });

    expect((await goals.gate(nosy.id)).artifact.summary).toBe('I hold [secret]');
    const digest = (await goals.show(nosy.id)).turns[0].output;
    const { text: seen } = await goals.api().goal.text.query({ id: nosy.id, digest });
    // In capitals, so that the scrubber does not hide what the agent could really see.
    expect(seen).toContain(handedKey.toUpperCase());
    expect(seen).toContain('BAD KEY');
    expect(seen).not.toContain(providerKey.toUpperCase());
    expect([...model.keys]).toEqual([providerKey]);
    expect(await goals.receipt(leaky.id)).toMatchObject({ outcome: 'failed', artifact: null });
    expect((await goals.receipt(crashing.id)).reason).toContain('[secret]');

    const stored = [
      await everyTable(),
      await everyLog(),
      await histories([nosy.id, leaky.id, crashing.id]),
    ].join('\n');
    expect(stored).toContain('I hold [secret]');
    for (const secret of [providerKey, handedKey, new URL(service.databaseUrl).password]) {
      expect(stored.includes(secret), secret).toBe(false);
    }
  });
});

async function everyTable() {
  const db = openDatabase(service.databaseUrl);
  onTestFinished(() => db.$disconnect());
  const tables =
    await db.$queryRaw`SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`;
  const rows = await Promise.all(
    tables.map(({ tablename }) => db.$queryRawUnsafe(`SELECT t::text FROM "${tablename}" t`)),
  );
  const blobs = (await db.blob.findMany()).map(({ bytes }) => Buffer.from(bytes));
  const receipts = (await db.receipt.findMany()).map(({ envelope }) =>
    Buffer.from(JSON.parse(envelope).payload, 'base64'),
  );
  return JSON.stringify(rows) + Buffer.concat([...blobs, ...receipts]).toString();
}

async function everyLog() {
  const folder = join(service.home, 'logs');
  const logs = (await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8'));
  return service.output() + (await Promise.all(logs)).join('\n');
}

async function histories(ids) {
  const connection = await Connection.connect({ address: service.temporalAddress });
  onTestFinished(() => connection.close());
  const { workflow } = new Client({ connection });
  const flatten = (value) => {
    if (value instanceof Uint8Array) return Buffer.from(value).toString();
    return value && typeof value === 'object' ? Object.values(value).map(flatten).join(' ') : value;
  };
  const text = flatten(await Promise.all(ids.map((id) => workflow.getHandle(id).fetchHistory())));
  expect(text).toContain('[secret]');
  return text;
}
