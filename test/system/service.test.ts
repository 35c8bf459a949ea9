import { once } from 'node:events';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { homeAt } from '@countersign/activities/service/home';
import { freePort } from '@countersign/cli/service/ports';
import { readHomeCluster } from '@countersign/cli/service/postgres/home-cluster';
import { findProcesses, identify, isAlive } from '@countersign/cli/service/processes';
import { readState, writeState } from '@countersign/cli/service/state';
import { runSql } from '@countersign/prisma/sql';
import { slow } from '@countersign/test/harness/slow';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { emptyDatabase } from '../harness/database';
import { prepareService, startService, type TestService } from '../harness/service';
import { until } from '../harness/until';

const children = ['postgres', 'temporal', 'worker', 'console'] as const;

/** The supervisor, its children, and PostgreSQL's own. */
function everyProcess(service: TestService) {
  const cluster = readHomeCluster(homeAt(service.home));
  return [
    ...Object.values(service.pids()).flatMap((pid) => identify(pid) ?? []),
    ...findProcesses((command) => command.startsWith(`postgres: ${cluster?.name}: `)),
  ];
}

async function installationId(service: TestService) {
  const [row] = await runSql(service.databaseUrl, 'SELECT id FROM "Installation"');
  return row?.id;
}

async function unstartedService(env?: NodeJS.ProcessEnv) {
  const service = await prepareService({ env });
  onTestFinished(() => service.stop());
  return service;
}

describe('one home, through its life', () => {
  let service: TestService;
  let installation: string;
  beforeAll(async () => {
    service = await startService({
      ownServers: true,
      env: { A_PROVIDER_KEY: 'for-the-worker-alone' },
    });
    installation = await installationId(service);
  });
  afterAll(() => service?.stop());

  test('up prints a sign-in link, and status and doctor find all well', async () => {
    expect(service.output()).toContain(`  ${service.url}/`);
    const status = await service.json(['status']);
    expect(status).toMatchObject({ ready: true, url: service.url, pid: service.pids().supervisor });
    expect(status.processes).toMatchObject(
      children.map((name) => ({ name, pid: service.pids()[name] })),
    );
    const { checks } = await service.json(['doctor']);
    expect(checks).toHaveLength(7);
    for (const check of checks) expect(check).toMatchObject({ result: 'ok' });
  });

  test("the database needs its password, which is in no process's arguments", async () => {
    const url = new URL(service.databaseUrl);
    const { password } = url;
    expect(findProcesses((command) => command.includes(password))).toEqual([]);
    url.password = 'wrong';
    await expect(runSql(url.href, 'SELECT 1')).rejects.toThrow(/password authentication failed/);
  });

  test.runIf(process.platform === 'linux')("only the worker has the caller's keys", async () => {
    const environment = (name: string) => readFile(`/proc/${service.pids()[name]}/environ`, 'utf8');
    expect(await environment('worker')).toContain('for-the-worker-alone');
    expect(await environment('console')).not.toContain('for-the-worker-alone');
    expect(await environment('temporal')).not.toContain('for-the-worker-alone');
  });

  test('a second up is refused, and leaves the first alone', async () => {
    const before = service.pids();
    const { exitCode, stderr } = await service.cli(['up', '--port', '0']);
    expect(exitCode).toBe(1);
    expect(stderr).toContain(`already running at ${service.url}`);
    expect(service.pids()).toEqual(before);
    expect((await service.cli(['status'])).exitCode).toBe(0);
  });

  test.runIf(process.getuid?.() === 0)("a copy of root's home may not share its data", async () => {
    const copy = await mkdtemp(join(tmpdir(), 'countersign-copy-'));
    onTestFinished(() => rm(copy, { recursive: true }));
    await cp(join(service.home, 'postgres.json'), join(copy, 'postgres.json'));
    const { postgres } = service.pids();
    const { stderr } = await service.cli(['up', '--port', '0'], {
      env: { COUNTERSIGN_HOME: copy },
    });
    expect(stderr).toContain(`is a copy of ${service.home}`);
    expect(identify(Number(postgres))).not.toBeNull();
  });

  test.runIf(slow)(
    'with DATABASE_URL and TEMPORAL_ADDRESS it uses those and starts neither',
    async () => {
      const database = await emptyDatabase();
      onTestFinished(database.drop);
      const env = { DATABASE_URL: database.url, TEMPORAL_ADDRESS: service.temporalAddress };
      const guest = await unstartedService(env);
      await guest.start();

      const { processes } = await guest.json(['status']);
      expect(processes).toMatchObject([{ name: 'worker' }, { name: 'console' }]);
      expect(await database.db.installation.count()).toBe(1);
      expect(guest.output()).not.toContain(new URL(database.url).password);

      const remote = await guest.json(['status'], { env: { COUNTERSIGN_URL: service.url } });
      expect(remote).toMatchObject({ ready: true, url: service.url, processes: [] });
    },
  );

  test.each(children)('a killed %s is started again, at the same address', async (name) => {
    const { url, databaseUrl, temporalAddress } = service;
    const killed = service.pids()[name];
    await service.kill(name);
    const { processes } = await service.json(['status']);
    expect(processes[children.indexOf(name)].pid).not.toBe(killed);
    expect(service).toMatchObject({ url, databaseUrl, temporalAddress });
  });

  test('after kill -9 of the supervisor alone, up ends the orphans and keeps the port', async () => {
    const { url } = service;
    const old = everyProcess(service);
    process.kill(Number(service.pids().supervisor), 'SIGKILL');
    await until('status to fail', async () => (await service.cli(['status'])).exitCode === 1);

    await service.start();
    expect(old.filter(isAlive)).toEqual([]);
    expect(service.url).toBe(url);
    expect(await installationId(service)).toBe(installation);
  });

  test('after kill -9 of everything, up ends a busy backend and spares a reused pid', async () => {
    // A backend at work does not notice that its server has died.
    const spin = 'DO $$ BEGIN LOOP NULL; END LOOP; END $$';
    void runSql(service.databaseUrl, spin).catch(() => {});
    const busy = `SELECT pid FROM pg_stat_activity WHERE query LIKE 'DO %'`;
    await until('the query to run', async () => (await runSql(service.databaseUrl, busy))[0]);
    const old = everyProcess(service);
    await service.killAll();

    const bystander = execa('sleep', ['600'], { reject: false });
    onTestFinished(() => void bystander.kill());
    const pid = Number(bystander.pid);
    const state = readState(homeAt(service.home));
    if (!state) throw new Error('The killed service left no state.');
    writeState(homeAt(service.home), {
      ...state,
      supervisor: { ...state.supervisor, pid },
      processes: state.processes.map((child) => ({ ...child, pid })),
    });

    await service.start();
    expect(old.filter(isAlive)).toEqual([]);
    expect(identify(pid)).not.toBeNull();
    expect(await installationId(service)).toBe(installation);
  });

  test('Ctrl-C, even twice, leaves nothing', async () => {
    const all = everyProcess(service);
    const supervisor = Number(service.pids().supervisor);
    process.kill(supervisor, 'SIGINT');
    process.kill(supervisor, 'SIGINT');
    await until('the supervisor to end', () => !identify(supervisor));

    expect(all.filter(isAlive)).toEqual([]);
    const { exitCode, stdout } = await service.cli(['status']);
    expect(exitCode).toBe(1);
    expect(stdout).toContain('Start it with: countersign up');
  });

  test('down ends what a killed supervisor left', async () => {
    await service.start();
    const all = everyProcess(service);
    process.kill(Number(service.pids().supervisor), 'SIGKILL');
    expect(await service.json(['down'])).toEqual({ stopped: true });
    expect(all.filter(isAlive)).toEqual([]);
    expect(await service.json(['down'])).toEqual({ stopped: false });
  });
});

test.runIf(slow)(
  'commands that race to start the service share one, which ends with its home',
  async () => {
    const service = await unstartedService();
    // The port of an earlier start keeps this test off the default one.
    const supervisor = { pid: process.pid, startTime: 'long ago' };
    const port = await freePort();
    writeState(homeAt(service.home), {
      version: 1,
      supervisor,
      phase: 'running',
      port,
      processes: [],
    });

    const run = () => service.cli(['run', 'Anything', '--check', 'true'], { cwd: service.home });
    for (const { stderr } of await Promise.all([run(), run()])) {
      expect(stderr).toContain('Starting the worker and the console');
      expect(stderr).not.toContain('already starting');
    }
    expect(await service.json(['status'])).toMatchObject({ url: `http://127.0.0.1:${port}` });

    const all = everyProcess(service);
    const database = readHomeCluster(homeAt(service.home));
    onTestFinished(() => rm(`${database?.folder}`, { recursive: true, force: true }));
    await rm(service.home, { recursive: true, maxRetries: 5 });
    await until('the service to notice that its home is gone', () => !all.some(isAlive));
  },
);

describe('a start that cannot finish', () => {
  test('a taken port says how to choose another', async () => {
    const squatter = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void squatter.close());
    await once(squatter, 'listening');
    const { port } = squatter.address() as AddressInfo;

    const { exitCode, stderr } = await (await unstartedService()).cli(['up', '--port', `${port}`]);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(new RegExp(`Port ${port} is taken.*countersign up --port N`));
  });

  test('a database that does not answer is named, without its password', async () => {
    const place = `127.0.0.1:${await freePort()}/absent`;
    const service = await unstartedService({ DATABASE_URL: `postgresql://me:hunter2@${place}` });
    for (const command of [['up', '--port', '0'], ['doctor']]) {
      const { exitCode, stdout, stderr } = await service.cli(command);
      expect(exitCode).toBe(1);
      expect(stdout + stderr).toMatch(new RegExp(`database at ${place}.*Correct DATABASE_URL`));
      expect(stdout + stderr).not.toContain('hunter2');
    }
    expect(findProcesses((command) => command.includes(service.home))).toEqual([]);
  });

  test('a child that dies at once gets its last words shown', async () => {
    const database = await emptyDatabase();
    onTestFinished(database.drop);
    const service = await unstartedService({ DATABASE_URL: database.url });
    await writeFile(join(service.home, 'temporal.db'), 'This is not a database. '.repeat(100));

    const { exitCode, stderr } = await service.cli(['up', '--port', '0']);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/The temporal process did not start.*temporal\.log.*not a database/s);
    expect(findProcesses((command) => command.includes(service.home))).toEqual([]);
  });
});
