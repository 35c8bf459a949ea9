import { once } from 'node:events';
import { cp, readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { freePort } from '@countersign/cli/service/ports';
import { provideTemporal } from '@countersign/cli/service/programs/temporal';
import { urlAt } from '@countersign/cli/service/state';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { commandSpec, createFleet, fleetFolder, startServers } from '../harness/fleet';
import { callModel, fix, goalsOn } from '../harness/goals';
import { scriptedPrice, startScriptedModel } from '../harness/scripted-model';
import { cliPath } from '../harness/service';
import { startTlsFront } from '../harness/tls-front';
import { until } from '../harness/until';

const API_KEY = 'dummy-temporal-key-7d41c2';
const spans = [];
const collector = createServer(async (request, response) => {
  const { resourceSpans } = await json(request);
  spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans[0].spans));
  response.end('{}');
});
let [folder, fleet, front, env, worker, consoles, goals] = [];

beforeAll(async () => {
  folder = await fleetFolder();
  fleet = createFleet(folder.path);
  const servers = await startServers(fleet, folder.path);
  const create = ['operator', 'namespace', 'create', '--namespace', 'acme'];
  await execa(await provideTemporal(() => {}), [...create, '--address', servers.TEMPORAL_ADDRESS], {
    env: { HOME: folder.path },
    extendEnv: false,
  });
  front = await startTlsFront(servers.TEMPORAL_ADDRESS, API_KEY, folder.path);
  await once(collector.listen(0, '127.0.0.1'), 'listening');
  env = {
    ...servers,
    ...front.env,
    TEMPORAL_NAMESPACE: 'acme',
    COUNTERSIGN_HOME: join(folder.path, 'home'),
    COUNTERSIGN_SHUTDOWN_SECONDS: '60',
    OTEL_EXPORTER_OTLP_ENDPOINT: urlAt(collector.address().port),
  };
  worker = await commandSpec(['worker'], env);
  consoles = [];
  for (const port of [await freePort(), await freePort()]) {
    const spec = await commandSpec(['console', '--port', String(port)], env);
    consoles.push({ ...spec, url: urlAt(port) });
  }
  // All at once, on a database with no tables.
  await Promise.all([
    fleet.start('worker', worker),
    ...consoles.map((spec, index) => fleet.start(`console-${index}`, spec)),
  ]);
  goals = consoles.map(({ url }) => goalsOn({ home: env.COUNTERSIGN_HOME, url }));
});
afterAll(async () => {
  await fleet?.stop();
  front?.stop();
  collector.close().closeAllConnections();
  await folder?.remove();
});

const textAt = async (url) => (await fetch(url)).text();

it('runs a Goal across two consoles, and traces it from the request to the model call', async () => {
  const model = await startScriptedModel(() => ({}));
  onTestFinished(() => model.stop());
  const provider = { kind: 'provider', name: 'local', api: 'openai', url: model.urlFor('openai') };
  const definitions = [{ ...provider, models: { small: scriptedPrice } }];
  await goals[0].api().definition.apply.mutate({ definitions });
  const agent = { provider: 'local', model: 'small' };
  const { id } = await goals[0].mend(`${callModel()} && ${fix}`, {
    agent,
    title: 'A private title',
  });
  await goals[1].gate(id);
  expect(await textAt(`${worker.monitorUrl}/metrics`)).toContain('open_gates{kind="adopt"} 1\n');
  await goals[1].vote(id, 'approve');
  expect((await goals[0].receipt(id)).outcome).toBe('adopted');

  await until('the spans', () => spans.some(({ name }) => name === 'closeRun'));
  const call = spans.find(({ name }) => name === 'model call');
  const lineOf = (span) =>
    span ? [...lineOf(spans.find(({ spanId }) => spanId === span.parentSpanId)), span.name] : [];
  expect(lineOf(call)).toEqual(['goal.submit', 'takeTurn', 'model call']);
  expect(JSON.stringify(spans)).not.toContain('private');
  expect(await textAt(`${worker.monitorUrl}/metrics`)).toContain(
    'countersign_work_seconds_count{kind="model",name="model call",outcome="ok"} 1\n',
  );
  expect(await textAt(`${consoles[1].monitorUrl}/metrics`)).toContain(
    'countersign_work_seconds_count{kind="request",name="gate.vote",outcome="ok"} 1\n',
  );
});

it.each([
  ['a wrong API key', { TEMPORAL_API_KEY: 'dummy-wrong-key' }, 'Wrong API key'],
  ['an unknown authority', { TEMPORAL_TLS_SERVER_CA_CERT_PATH: '' }, 'TEMPORAL_TLS'],
  ['an unknown namespace', { TEMPORAL_NAMESPACE: 'nowhere' }, 'nowhere'],
  ['no database', { DATABASE_URL: '' }, 'Set DATABASE_URL'],
  [
    'a data folder without the key',
    () => ({ COUNTERSIGN_HOME: `${folder.path}/new` }),
    'Copy signing-key.pem',
  ],
])('refuses to start a worker with %s', async (_, wrong, message) => {
  const given = { ...env, ...(typeof wrong === 'function' ? wrong() : wrong) };
  const options = { env: given, reject: false, all: true };
  const { failed, all } = await execa(process.execPath, [cliPath, 'worker'], options);
  expect([failed, all]).toEqual([true, expect.stringContaining(message)]);
});

it('is alive but not ready while its database does not answer', async () => {
  const statusOf = async (path) => (await fetch(worker.monitorUrl + path)).status;
  fleet.signal('postgres', 'SIGKILL');
  await until('the worker to notice', async () => (await statusOf('/ready')) === 503);
  expect(await statusOf('/health')).toBe(200);
  await until('the worker to recover', async () => (await statusOf('/ready')) === 200);
});

it("ends a Goal that is rejected while its repository's machine has no worker", async () => {
  const { id } = await goals[0].mend(fix);
  await goals[0].gate(id);
  const home = join(folder.path, 'elsewhere');
  await cp(join(env.COUNTERSIGN_HOME, 'signing-key.pem'), join(home, 'signing-key.pem'));
  await fleet.retire('worker');
  await fleet.start('other', await commandSpec(['worker'], { ...env, COUNTERSIGN_HOME: home }));

  await goals[0].vote(id, 'reject');
  expect((await goals[0].receipt(id)).outcome).toBe('rejected');
  await fleet.retire('other');
  await fleet.start('worker', worker);
});

it('lets a turn finish and ends live pages when told to stop, and exits 0', async () => {
  const { id } = await goals[0].mend(`sleep 8; ${fix}`);
  await goals[0].until(id, 'to work', ({ turns }) => turns[0]?.status === 'running');
  const token = (await readFile(join(env.COUNTERSIGN_HOME, 'owner-token'), 'utf8')).trim();
  const headers = { authorization: `Bearer ${token}` };
  const events = await fetch(`${consoles[1].url}/api/events`, { headers });

  const ended = Promise.all([fleet.retire('worker'), fleet.retire('console-1')]);
  await until('the worker to drain', async () =>
    (await textAt(`${worker.monitorUrl}/ready`)).includes('"accepting":false'),
  );
  expect(await events.text()).toContain('data:');
  expect(await ended).toEqual(['exit code 0', 'exit code 0']);
  expect((await goals[0].show(id)).turns).toMatchObject([{ status: 'completed' }]);

  const log = await readFile(join(folder.path, 'worker.log'), 'utf8');
  const lines = log.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).msg).at(-1)).toBe('stopped');
  expect(log).not.toContain(API_KEY);
});
