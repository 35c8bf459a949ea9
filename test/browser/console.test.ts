import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openDatabase } from '@countersign/prisma/client';
import { slow } from '@countersign/test/harness/slow';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startMailServer } from '../harness/mail-server';
import { makeRepository, type Repository } from '../harness/repository';
import { startService, type TestService } from '../harness/service';
import {
  audit,
  browserPath,
  isInPlainSight,
  launchBrowser,
  newVisitor,
  phone,
  see,
} from './browser';

describe.skipIf(!browserPath)('the console', () => {
  let service: TestService;
  let browser: Browser;
  let repository: Repository;

  async function send(command, document) {
    const path = join(service.home, 'document.json');
    await writeFile(path, JSON.stringify(document));
    return service.json([...command, path]);
  }

  beforeAll(async () => {
    service = await startService();
    browser = await launchBrowser();
    repository = await makeRepository({ 'answer.txt': '0\n' });
    const command = ['node', fileURLToPath(new URL('agent.mjs', import.meta.url))];
    await send(['apply'], { kind: 'agent', name: 'scribe', adapter: 'command', command });
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
    await repository?.remove();
  });

  function submit(title, more = {}) {
    const done = { checks: [{ name: 'answer', run: 'grep 42 answer.txt' }] };
    return send(['goal', 'submit'], {
      kind: 'goal',
      title,
      workspace: { git: repository.path },
      done,
      ...more,
    });
  }

  async function gateFor(title, more = {}) {
    const goal = await submit(title, more);
    return (await service.json(['goal', 'wait', goal.id])).gates[0];
  }

  async function signedInAt(path, visit = {}) {
    const page = await newVisitor(browser, service.url, visit);
    await page.goto((await service.json(['link', '--next', path])).link);
    await page.waitForURL(path);
    return page;
  }

  const press = (page, name) => page.getByRole('button', { name }).click();
  const follow = (page, name) => page.getByRole('link', { name }).click();

  test('someone signed out gets nothing, and a fresh link still leads to the gate', async () => {
    const gate = await gateFor('Fix the confidential thing');
    const input = encodeURIComponent(JSON.stringify({ id: gate.id }));
    for (const path of [`/api/trpc/gate.show?input=${input}`, '/api/events']) {
      expect((await fetch(service.url + path)).status).toBe(401);
    }
    for (const path of ['/', '/goals', `/gates/${gate.id}`, `/goals/${gate.goal}/receipt`]) {
      const response = await fetch(service.url + path, { redirect: 'manual' });
      expect(response.headers.get('location')).toMatch(/^\/sign-in/);
      expect(response.headers.get('content-security-policy')).toMatch(
        /default-src 'none'.*frame-ancestors 'none'/,
      );
      expect(response.headers.get('referrer-policy')).toBe('no-referrer');
      expect(await response.text()).not.toContain('confidential');
    }

    const page = await newVisitor(browser, service.url, { expectedErrors: /status of 40[14]/ });
    await page.goto(gate.url);
    await see(page, 'countersign link');
    await audit(page);
    const { link } = await service.json(['link']);
    await page.goto(link);
    await page.waitForURL(gate.url);
    await see(page, 'Fix the confidential thing');

    // The same service under another name is another origin, and is not followed.
    await page.goto(`/sign-in?next=//localhost:${new URL(service.url).port}/goals`);
    await page.waitForURL('/');
    await page.goto('/gates/gate_none');
    await see(page, 'Could not find the gate');

    await press(page, /^Account/);
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await page.waitForURL(/sign-in/);
    await page.goto(link);
    await see(page, 'was used already');
  });

  test("an agent's plan is shown whole, and a person says what came of a step in doubt", async () => {
    const mail = await startMailServer();
    onTestFinished(mail.stop);
    mail.faults.hangUpAfterData = true;
    await send(['apply'], { kind: 'connection', name: 'mail', smtp: mail.smtp });
    const gate = await gateFor('Mail Ana', {
      connections: ['mail'],
      capabilities: ['email.send'],
      done: {},
    });
    const page = await signedInAt(`/gates/${gate.id}`, { viewport: phone });

    await see(page, 'The agent scribe asks for this, in turn 1');
    await see(page, 'Cannot be undone');
    await see(page, '<script>alert(2)</script>');
    await see(page, '<U+202E>');
    expect(await page.getByText(/^(Checks|The change|Evidence)$/).count()).toBe(0);
    await audit(page);
    expect(mail.mails).toEqual([]);
    await press(page, 'Approve and send the mail');

    await see(page, 'The plan stopped at step 1');
    await follow(page, 'See the Goal');
    await follow(page, 'Go to the gate');
    await see(page, 'did not say whether it took the mail');
    await press(page, 'It happened: go on with the plan');
    await follow(page, 'The approved plan');
    await see(page, 'Attested');
    expect(mail.mails).toHaveLength(1);
  });

  test('someone who may not vote is told why, and offered no button', async () => {
    const gate = await gateFor('Fix it for a viewer');
    const page = await signedInAt(`/gates/${gate.id}`);
    const approve = page.getByRole('button', { name: /^Approve and/ });
    await approve.waitFor();
    const db = openDatabase(service.databaseUrl);
    onTestFinished(async () => {
      await db.membership.updateMany({ data: { role: 'admin' } });
      await db.$disconnect();
    });
    await db.membership.updateMany({ data: { role: 'viewer' } });
    await page.reload();
    await see(page, 'You need the approver role');
    expect(await approve.count()).toBe(0);
  });

  test.runIf(slow)('the Inbox is live, and can be worked by keyboard alone', async () => {
    const page = await signedInAt('/');
    await page.getByRole('searchbox').waitFor();
    const row = (title) => page.getByRole('link', { name: title });
    const first = await gateFor('Fix triage one');
    const second = await gateFor('Fix triage two');
    await row('Fix triage two').waitFor();
    await audit(page);

    await page.keyboard.press('/');
    await page.keyboard.type('triage\n');
    await page.waitForURL('/?search=triage');
    await expect
      .poll(() => row(/./).filter({ hasText: 'Adoption' }).count(), { timeout: 30_000 })
      .toBe(2);
    await page.keyboard.press('s');
    await page.getByRole('menuitem', { name: 'For an hour' }).press('Enter');
    await row('Fix triage one').waitFor({ state: 'detached' });
    await page.getByRole('button', { name: 'Snoozed' }).press('Enter');
    await row('Fix triage one').waitFor();
    await page.keyboard.press('s');
    await page.getByRole('menuitem', { name: 'Bring it back now' }).press('Enter');
    await see(page, 'Nothing matches');
    await page.getByRole('button', { name: 'To decide' }).press('Enter');
    await row('Fix triage one').waitFor();

    for (const key of ['k', 'j', 'Enter']) await page.keyboard.press(key);
    await page.waitForURL(`${second.url}?search=triage`);
    await page.getByRole('button', { name: 'Reject and end the Goal' }).press('Enter');
    await page.keyboard.type('Not this way');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await see(page, 'rejected the change: Not this way');

    await page.goBack();
    await row('Fix triage one').waitFor();
    await service.json(['gate', 'approve', first.id, '--digest', first.digest]);
    await see(page, 'Nothing matches');
  });

  test.runIf(slow)(
    'a question is answered, the work is sent back, and the newer gate says what changed',
    async () => {
      const question = await gateFor('Ask for a greeting');
      const page = await signedInAt(`/gates/${question.id}`, { viewport: phone });
      await see(page, 'Which greeting should I use?');
      await press(page, 'Send the answer');
      await see(page, 'Write something for the agent first');
      await audit(page);
      await page.getByLabel('Your answer').fill('Hello');
      await press(page, 'Send the answer');
      await follow(page, 'Follow the Goal');
      await follow(page, 'Go to the gate');

      await see(page.locator('ins'), 'Hello');
      await press(page, 'Ask for changes');
      await page.getByLabel('What should change?').fill('Good morning');
      await press(page, 'Ask for changes');
      await see(page, 'Superseded');
      expect(await page.getByRole('button', { name: /^Approve/ }).count()).toBe(0);
      await follow(page, 'Go to the newer gate');

      await see(page.locator('ins'), 'Good morning');
      const since = page.getByRole('region', { name: 'Since the earlier version' });
      await see(since, 'greeting.txt changed again');
      expect(await since.innerText()).not.toContain('answer.txt');
    },
  );

  test.runIf(slow)('a budget is raised at its gate, and the work goes on', async () => {
    const gate = await gateFor('Stumble once', { budget: { turns: 1 } });
    const page = await signedInAt(`/gates/${gate.id}`, { viewport: phone });
    await see(page, 'Raise the budget from 1 turn');
    await press(page, /^Approve and raise/);
    await follow(page, 'Follow the Goal');
    await see(page, 'Waiting at the adoption gate');
  });

  test.runIf(slow)(
    'a running Goal shows its activity, and can be cancelled and run again',
    async () => {
      const goal = await submit('Linger a while');
      const page = await signedInAt('/goals?show=running');
      await follow(page, 'Linger a while');
      await see(page, 'Still thinking');
      await press(page, 'Cancel');
      await page.getByRole('alertdialog').waitFor();
      await audit(page);
      await press(page, 'Cancel the Goal');
      const stages = page.getByRole('list', { name: 'Stages' }).getByRole('listitem');
      await see(stages.last(), 'Signed');
      expect(await stages.filter({ hasText: 'verify' }).innerText()).toContain('Not reached');

      await press(page, 'Run again');
      await press(page, 'Start a new Goal');
      await page.waitForURL((url) => !url.pathname.endsWith(goal.id));
      await see(page, 'Still thinking');
      await service.json(['goal', 'cancel', page.url().split('/').at(-1)]);
      await see(page, 'cancelled it');
    },
  );

  test('an agent’s text stays text (invariant 10)', async () => {
    const gate = await gateFor('Mislead <b>the</b> reader', { workspace: undefined, done: {} });
    const page = await signedInAt(`/gates/${gate.id}`, { viewport: phone });
    const planted = () =>
      page.locator('main').locator('img, script, b, a[href^="javascript"]').count();
    const diff = page.getByRole('region', { name: 'The change' });
    await diff.getByRole('heading', { name: 'Findings' }).waitFor();
    expect(await isInPlainSight(page.getByText('Unverified: this Goal has no checks'))).toBe(true);
    for (const text of [
      'photo<U+202E>gnp.js',
      'isAdmin<U+200B>',
      'adds invisible characters',
      'reversed<U+202E>text',
      '[image not loaded: tracker]',
    ]) {
      await see(diff, text);
    }
    const summary = page.getByRole('region', { name: 'The agent’s summary' });
    await see(summary, '<script>alert(2)</script>');
    await see(summary, 'was not verified');
    expect(await planted()).toBe(0);
    expect(await page.locator('main').textContent()).not.toMatch(/[\u202E\u200B]/);
    await audit(page);

    await press(page, /^Approve and/);
    await follow(page, 'See the Receipt');
    await see(page, 'photo<U+202E>gnp.js');
    expect(await planted()).toBe(0);
    await page.goto(`/goals/${gate.goal}`);
    await press(page.getByRole('region', { name: 'Turns' }), 'Output');
    await see(page.getByRole('region', { name: 'Output' }), '<script>alert(2)</script>');
    expect(await planted()).toBe(0);
  });

  test('every line of a long diff can be reached, and none widens a phone’s page', async () => {
    const gate = await gateFor('Flood the diff', { done: {} });
    const page = await signedInAt(`/gates/${gate.id}`, { viewport: phone });
    await see(page, 'A binary file');
    await press(page, /^Show 19,007 more characters/);
    await see(page, 'THE_END');
    await press(page, /^Show the other/);
    const last = page.locator('ins', { hasText: 'row 5000;' });
    await last.scrollIntoViewIfNeeded();
    expect(await last.locator('..').locator('[data-line="5000"]').count()).toBe(1);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.width);
    expect(await isInPlainSight(page.getByRole('button', { name: /^Approve and/ }))).toBe(true);
  });

  test.runIf(slow)(
    'a comment outlasts a failed vote, a reload, a restart and someone else’s decision',
    async () => {
      const gate = await gateFor('Fix it through an outage');
      const page = await signedInAt(`/gates/${gate.id}`, { expectedErrors: /net::ERR_/ });
      const comment = page.getByRole('textbox');
      await comment.fill('A thought worth keeping');
      await page.context().setOffline(true);
      await see(page, 'Reconnecting');
      await press(page, /^Approve and/);
      await see(page, 'Countersign did not answer');
      await page.context().setOffline(false);
      await page.reload();
      expect(await comment.inputValue()).toBe('A thought worth keeping');

      // The page hears nothing of this decision when it is made, and has to catch up.
      await page.route('/api/events', (route) => route.abort());
      await service.kill('console');
      await see(page, 'Reconnecting');
      await service.json(['gate', 'reject', gate.id, '--digest', gate.digest]);
      await service.json(['goal', 'wait', gate.goal]);
      await page.unroute('/api/events');
      await see(page, 'See the Receipt');
      await see(page, 'Your comment was not sent');
      await see(page, 'A thought worth keeping');
      expect(await page.getByText('Reconnecting').count()).toBe(0);
    },
  );
});
