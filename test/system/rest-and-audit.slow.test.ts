import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runSql } from '@countersign/prisma/sql';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { audit, browserPath, launchBrowser, newVisitor, see } from '../browser/browser';
import { brokenRepository, check, fix } from '../harness/goals';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';

// One story, in order: the later tests read the ledger that the first one writes.

const title = '=HYPERLINK("x") <b>42</b>';
let service: TestService;
let goalId: string;

beforeAll(async () => {
  service = await startService();
});
afterAll(() => service?.stop());

async function rest(method: string, path: string, body?: object) {
  const token = (await readFile(join(service.home, 'owner-token'), 'utf8')).trim();
  const response = await fetch(`${service.url}/api/v1${path}`, {
    method,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(`${response.status}: ${answer.error.message}`);
  return answer;
}

async function saved(name: string, content: string | Buffer) {
  await writeFile(join(service.home, name), content);
  return join(service.home, name);
}

const keyFile = async () => saved('key.pem', (await rest('GET', '/receipt-key')).pem);

it('takes a Goal from submission to Receipt over REST alone', async () => {
  const repository = await brokenRepository();
  const agent = { kind: 'agent', name: 'mender', adapter: 'command', command: ['sh', '-c', fix] };
  await rest('POST', '/definitions', { definitions: [agent] });
  const goal = {
    kind: 'goal',
    title,
    workspace: { git: repository.path },
    done: { checks: [check] },
  };
  goalId = (await rest('POST', '/goals', { goal })).id;

  const gate = await until(
    'the gate',
    async () => (await rest('GET', '/gates?limit=1'))[0],
    150_000,
  );
  await rest('POST', `/gates/${gate.id}/votes`, { verb: 'approve', digest: gate.digest });
  const outcome = await until(
    'the end',
    async () => (await rest('GET', `/goals/${goalId}`)).outcome,
    150_000,
  );
  expect(outcome).toBe('adopted');
  expect(await repository.branches()).toContain(`countersign/${goalId}`);

  const { envelope } = await rest('GET', `/goals/${goalId}/receipt`);
  const file = await saved('receipt.json', JSON.stringify(envelope));
  expect(await service.json(['receipt', 'verify', file, '--key', await keyFile()])).toMatchObject({
    valid: true,
  });
  expect((await rest('GET', '/openapi.json')).paths).toHaveProperty('/goals');
});

it('exports the trail, and verifies it live and offline', async () => {
  const key = await keyFile();
  await until(
    'the checkpoint',
    async () => (await rest('GET', '/audit/verification')).unverified.length === 1,
  );
  expect(await service.json(['audit', 'verify', '--key', key])).toMatchObject({ result: 'pass' });

  const { stdout } = await service.cli(['audit', 'export']);
  const offline = { env: { COUNTERSIGN_HOME: join(service.home, 'no-service') } };
  const fromWindows = Buffer.from(`\uFEFF${stdout.replaceAll('\n', '\r\n')}`, 'utf16le');
  const file = await saved('audit.jsonl', fromWindows);
  expect(await service.json(['audit', 'verify', file, '--key', key], offline)).toMatchObject({
    result: 'pass',
    counts: { receipts: 1 },
  });
  const input = stdout.replace('"verb":"approve"', '"verb":"reject"');
  expect(await service.cli(['audit', 'verify', '-'], { ...offline, input })).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`of ${goalId} has content that was changed`),
  });

  const filters = ['--actor', 'owner@localhost', '--since', '1h', '--type', 'goal'];
  expect(await service.json(['audit', 'export', ...filters])).toMatchObject([
    { record: 'start', complete: false },
    { record: 'row', type: 'goal.submitted', who: 'owner@localhost', title },
    { record: 'end' },
  ]);
  expect((await service.cli(['audit', 'export', '--format', 'csv'])).stdout).toContain(
    `,"'=HYPERLINK(""x"")`,
  );
});

it.skipIf(!browserPath)(
  'shows, filters, downloads and verifies the trail in the console',
  async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await newVisitor(browser, service.url);
    await page.goto((await rest('POST', '/me/links', { next: '/admin/audit' })).link);
    await see(page, title);
    await page.getByRole('button', { name: 'Verify' }).click();
    await see(page, 'No check failed');
    await audit(page);

    await page.getByLabel('Type').fill('definition');
    await page.keyboard.press('Enter');
    await page.waitForURL('**/admin/audit?type=definition');
    await page.reload();
    await see(page, 'Definition applied: agent "mender"');
    expect(await page.getByText(title).count()).toBe(0);
    const download = page.waitForEvent('download');
    await page.getByRole('button', { name: 'CSV' }).click();
    const csv = await readFile(await (await download).path(), 'utf8');
    expect(csv).toContain('mender');
    expect(csv).not.toContain(goalId);
  },
);

it('fails once a superuser has removed the Goal, Receipt and all', async () => {
  await runSql(
    service.databaseUrl,
    `SET session_replication_role = replica;
     DELETE FROM "LedgerEntry" WHERE chain = '${goalId}';
     DELETE FROM "Receipt"; DELETE FROM "Gate"; DELETE FROM "Goal"`,
  );
  expect(await service.cli(['audit', 'verify'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`All of ${goalId} was removed`),
  });
});
