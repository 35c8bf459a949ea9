import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { goalsOn } from '../harness/goals';
import { startService, type TestService } from '../harness/service';
import { startWebhookReceiver } from '../harness/webhook-receiver';
import {
  audit,
  browserPath,
  isInPlainSight,
  launchBrowser,
  newVisitor,
  phone,
  see,
} from './browser';

const secret = `whsec_${Buffer.from('the secret of this channel').toString('base64')}`;
const markup = '<img src=x onerror=alert(1)> **bold**';

const definitions = `kind: agent
name: scribe
adapter: command
command: [sh, -c, 'echo "note $INPUT_TEXT" > note.txt']
---
kind: playbook
name: write-note
inputs:
  text: string
  copies: { type: integer, default: 1 }
  urgent: { type: boolean, default: false }
triggers: [{ cron: "0 6 1 1 *", with: { text: Happy New Year } }]
overlap: skip
goal: { title: 'Write \${{ inputs.copies }} notes', agent: scribe }
---
kind: playbook
name: patch
inputs: { text: string }
goal: { title: 'Patch \${{ inputs.text }}', agent: scribe }
---
kind: watch
name: flaws
sources:
  - { name: vendor, file: ./flaws.csv, record: { object: row.id } }
score:
  severity: { weight: 3, value: record.data.cvss / 10.0 }
  exposure: { weight: 1, value: record.data.exposure }
levels: { notice: 0.5, urgent: 0.9 }
attention: { perDay: 20 }
act:
  notice: { notify: ops }
  urgent: { notify: ops, playbook: patch, with: { text: '\${{ record.object }}' } }
`;

const flaws = [
  'id,title,cvss,exposure',
  `F-1,${markup},9.8,1`,
  'F-2,Overflow,8,',
  ...[3, 4, 5].map((number) => `F-${number},Banner,5.2,0.5`),
  ...Array.from({ length: 30 }, (_, place) => `quiet-${place},Typo,1,0.1`),
].join('\n');

describe.skipIf(!browserPath)('pipelines', () => {
  let service: TestService;
  let browser: Browser;
  let folder: string;
  let receiver: Awaited<ReturnType<typeof startWebhookReceiver>>;

  async function file(name, text) {
    await writeFile(join(folder, name), text);
    return join(folder, name);
  }

  async function visit(path, options?) {
    const page = await newVisitor(browser, service.url, options);
    await page.goto((await service.json(['link', '--next', path])).link);
    return page;
  }

  const api = () => goalsOn(service).api();
  const button = (scope, name) => scope.getByRole('button', { name, exact: true });
  const link = (scope, name) => scope.getByRole('link', { name, exact: true });
  const region = (page, name) => page.getByRole('region', { name, exact: true });

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'pipelines-'));
    receiver = await startWebhookReceiver(new Webhook(secret));
    service = await startService({ env: { OPS_SECRET: secret } });
    browser = await launchBrowser();
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
    receiver?.stop();
    await rm(folder, { recursive: true });
  });

  test('empty lists say what to do, and fill by themselves', async () => {
    const page = await visit('/playbooks', { viewport: phone, expectedErrors: /404/ });
    await see(page, 'No Playbooks yet');
    await audit(page);
    await button(page, 'Menu').click();
    await link(page.getByRole('dialog'), 'Watches').click();
    await see(page, 'No Watches yet');
    expect(await isInPlainSight(button(page, 'Menu'))).toBe(true);

    const webhook = { url: receiver.url, secret: { env: 'OPS_SECRET' } };
    const channel = JSON.stringify({ kind: 'channel', name: 'ops', webhook });
    await file('flaws.csv', flaws);
    await service.json(['apply', await file('all.yaml', `${channel}\n---\n${definitions}`)]);
    await see(page, 'No Round yet');
    await audit(page);

    await page.goto('/watches/flows');
    await see(page, 'Could not find the Watch');
    await button(page, 'Menu').click();
    await page.getByRole('dialog').getByRole('link', { name: 'Catalog' }).click();
    await page.waitForURL('/catalog');
  });

  test('a dry run shows what would be reported, and changes nothing', async () => {
    const page = await visit('/watches/flaws');
    await button(page, 'Dry run').click();
    await see(region(page, 'What it would report'), 'F-1');
    expect(await button(page, 'Acknowledge').count()).toBe(0);
    await audit(page);
    expect(await api().watch.rounds.query({ name: 'flaws' })).toEqual([]);
    expect(receiver.requests).toEqual([]);
  });

  test('on a phone a Round begins with its reports, and explains its silences', async () => {
    const page = await visit('/watches/flaws?project=default', { viewport: phone });
    await button(page, 'Run now').click();
    const first = region(page, 'Reported').getByRole('listitem').first();
    await see(first, markup);
    expect(await page.locator('main img').count()).toBe(0);
    expect(await isInPlainSight(button(first, 'Acknowledge'))).toBe(true);

    await button(first, 'Acknowledge').click();
    await see(first, 'Acknowledged');
    await button(first, 'Useful').click();
    await first.getByRole('button', { name: 'Useful', pressed: true }).waitFor();
    expect(
      await api().watch.objects.query({ name: 'flaws', status: 'acknowledged' }),
    ).toMatchObject({
      objects: [{ object: 'F-1', feedback: 'useful' }],
    });

    const second = region(page, 'Reported').getByRole('listitem').filter({ hasText: 'F-2' });
    await button(second, 'Why, and why not otherwise').click();
    await see(second, 'its weight of 1 drops out');
    await see(second, 'Observe lost.');
    await see(second, /\d+ reports left before, \d+ after/);
    await audit(page);

    const decisions = region(page, 'Every decision');
    await see(decisions, '35 decisions');
    await button(decisions, 'Next').click();
    await see(decisions, 'Page 2');
    await decisions.getByRole('searchbox').fill('QUIET-17');
    await see(decisions, /^1 decision$/);
    await button(decisions, 'Why, and why not otherwise').click();
    await see(decisions, 'below_levels');
  });

  test("a Watch's Goal and its gate lead back to the decision", async () => {
    const { runs } = await api().playbook.runs.query({ name: 'patch' });
    const gate = await goalsOn(service).gate(runs[0].goal);
    const page = await visit(`/gates/${gate.id}`);
    await see(page, 'patch v1, started by the Watch flaws, about F-1');
    await audit(page);
    await link(page, 'Goal').click();
    await see(page, 'The Playbook patch v1');
    await link(page, 'F-1').click();
    await see(region(page, 'Every decision'), /^1 decision$/);
  });

  test('noise becomes a suggestion, whose backtest stands at its gate', async () => {
    const page = await visit('/watches/flaws');
    await see(region(page, 'Objects').getByRole('listitem').first(), 'Overflow');
    for (const object of ['F-3', 'F-4', 'F-5']) {
      const actions = page.getByRole('group', { name: object, exact: true });
      await button(actions, 'Noise').click();
      await actions.getByRole('button', { name: 'Noise', pressed: true }).waitFor();
    }
    await region(page, 'Objects').getByRole('searchbox').fill('f-4');
    await page.getByRole('group', { name: 'F-3', exact: true }).waitFor({ state: 'detached' });
    expect(await region(page, 'Objects').getByRole('listitem').allTextContents()).toEqual([
      expect.stringContaining('F-4'),
    ]);
    await see(page, 'Removes 3 of 3 marked noise');
    await audit(page);
    await button(page, 'Accept').click();
    await button(page, 'Send it to a change gate').click();
    await link(page, 'Open the gate').click();
    await page.waitForURL(/gates/);
    await see(page, 'Loses 0 of 1 marked useful');
    await audit(page);
  });

  test('rejected rows and a missing source are named, in words', async () => {
    await file('flaws.csv', `${flaws}\n,No id,3,0.2`);
    const page = await visit('/watches/flaws');
    await button(page, 'Run now').click();
    await see(region(page, 'Rejected rows'), 'vendor, line 37:');
    await see(page, 'It did not see everything');
    await audit(page);

    await rm(join(folder, 'flaws.csv'));
    await link(page, 'flaws').click();
    await see(page, 'Open Round 2');
    await api().watch.run.mutate({ name: 'flaws' });
    await see(page, 'Open Round 3');
    await see(page, '1 of 3 verified');
    await page.getByRole('link', { name: /^Round 3, .*vendor unverified/ }).focus();
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    expect(await page.locator(':focus').getAttribute('aria-label')).toMatch(
      /^Round 1, .*vendor verified$/,
    );

    await button(page, 'Pause').click();
    await page.getByLabel('Reason').fill('The vendor moves house');
    await button(page, 'Pause the Watch').click();
    await button(page, 'Resume the Watch').waitFor();
    expect((await api().watch.show.query({ name: 'flaws' })).paused).toContain('moves house');
    await audit(page);
    await button(page, 'Resume the Watch').click();
    await button(page, 'Run now').waitFor();
  });

  test('the form keeps its inputs through a refusal, and a skip gives its reason', async () => {
    const page = await visit('/playbooks/write-note', { expectedErrors: /400/ });
    const text = 'Say "$(hi)"\non two lines';
    const field = (name) => page.getByLabel(name, { exact: true });
    await field('text').fill(text);
    await field('copies').fill('2.5');
    await field('urgent').selectOption('true');
    await button(page, 'Start a Goal').click();
    await see(page, '"copies" must be a whole number');
    expect(await field('text').inputValue()).toBe(text);
    await audit(page);

    await field('copies').fill('2');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'Write 2 notes' }).waitFor();
    const { runs } = await api().playbook.runs.query({ name: 'write-note' });
    expect(runs).toMatchObject([{ inputs: { text, copies: 2, urgent: true } }]);

    await link(page, 'write-note').click();
    await see(page, 'Until it ends, a new run is skipped.');
    await field('text').fill('Another');
    await button(page, 'Start a Goal').click();
    await see(region(page, 'History'), 'No Goal');
    const [skip] = (await api().playbook.runs.query({ name: 'write-note' })).runs;
    await see(region(page, 'History'), skip.reason.replaceAll('`', ''));
    await audit(page);
  });

  test('a finished Goal is saved as a Playbook, under a name that is free', async () => {
    const goals = goalsOn(service);
    const id = await goals.submit({ title: 'Write note', agent: 'scribe' });
    await goals.vote(id, 'approve');
    await goals.receipt(id);
    const page = await visit(`/goals/${id}`);
    await link(page, 'Save as a Playbook').click();
    await page.getByRole('textbox', { name: 'as YAML' }).waitFor();
    await audit(page);
    await button(page, 'Apply').click();
    await page.waitForURL('/playbooks/write-note-2?project=default');
    await see(page, 'It takes no inputs.');
  });

  test('a viewer reads, and is told why there are no buttons', async () => {
    const invited = await service.json(['user', 'add', 'vi@example.com', '--role', 'viewer']);
    const page = await newVisitor(browser, service.url);
    await page.goto(invited.link);
    await button(page, 'Accept the invitation').click();
    await link(page, 'Watches').click();
    await page.getByRole('link', { name: /flaws/ }).click();
    await see(region(page, 'Objects'), 'marked noise');
    expect(
      await page.getByRole('button', { name: /^(Run now|Pause|Close|Dismiss)$/ }).count(),
    ).toBe(0);
    await page.getByRole('link', { name: /^Round 1, / }).click();
    await see(page, 'ask an admin for the operator role');
  });
});
