import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { addColleague } from '../harness/colleague';
import { goalsOn } from '../harness/goals';
import { startMailServer } from '../harness/mail-server';
import { startService } from '../harness/service';
import { until } from '../harness/until';
import {
  audit,
  browserPath,
  desktop,
  isInPlainSight,
  launchBrowser,
  newVisitor,
  phone,
  see,
} from './browser';

const password = 'a long enough password';
const GATES = 20;

async function arrange() {
  const [service, browser, mail] = await Promise.all([
    startService(),
    launchBrowser(),
    startMailServer(),
  ]);
  onTestFinished(async () => {
    await browser.close();
    await Promise.all([service.stop(), mail.stop()]);
  });
  const goals = goalsOn(service);
  const ana = await addColleague(service, 'ana');
  await ana.api.auth.setPassword.mutate({ password });
  const definitions = [
    { kind: 'connection', name: 'mail', smtp: mail.smtp },
    { kind: 'channel', name: 'people', email: {} },
  ];
  await goals.api().definition.apply.mutate({ definitions });
  const page = await newVisitor(browser, service.url, { viewport: phone });
  return { goals, mail, ana, page };
}

/** Waits as a person would: until the gate is on the screen, and its button is lit. */
async function read(page: Page, title: string): Promise<void> {
  await page.getByRole('heading', { level: 1, name: title, exact: true }).waitFor();
  await page.getByRole('button', { name: /^Approve and/, disabled: false }).waitFor();
}

async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

async function write(page: Page, key: string, comment: string): Promise<void> {
  await press(page, key);
  await page.keyboard.type(comment);
  await press(page, 'Control+Enter');
}

test.skipIf(!browserPath)(
  'an approver goes from a mail on a phone to a decision, then through twenty gates by keyboard',
  async () => {
    const { goals, mail, ana, page } = await arrange();
    const show = (id: string) => goals.api().gate.show.query({ id });
    const { id: goalId, repository } = await goals.mend('echo 42 > src/answer.txt');
    const notice = await until('the mail', async () => mail.to(ana.email)[0], 150_000);
    const [link] = /http\S+\/gates\/gate_\w+/.exec(notice.text);

    await page.goto(link);
    await page.getByLabel('Email').fill(ana.email);
    await page.getByLabel('Password').fill(password);
    await audit(page);
    await page.getByRole('button', { name: 'Sign in' }).click();
    await read(page, 'Make the answer 42');
    expect(page.url()).toBe(link);
    const approve = page.getByRole('button', { name: /^Approve and/ });
    expect(await isInPlainSight(approve)).toBe(true);
    await see(page.locator('ins'), '42');
    await audit(page);
    expect(await repository.branches()).toBe('main');
    await approve.click();
    await page.getByRole('link', { name: 'See the Receipt' }).waitFor();
    expect(await repository.branches()).toContain(goalId);

    // The second version of a note waits for good, so that no new gate arrives among the twenty.
    const agent = await goals.agent('test -e note.md && sleep 900; echo Done > note.md');
    const ids = [];
    for (let n = 1; n <= GATES; n += 1) ids.push(await goals.submit({ title: `Note ${n}`, agent }));
    for (const id of ids) await goals.wait(id);
    const gates = await ana.api.gate.list.query({ mine: true });
    expect(gates).toHaveLength(GATES);

    await page.setViewportSize(desktop);
    await press(page, 'u');
    await see(page, '20 gates to decide');
    await see(page.getByRole('list', { name: 'Gates' }), gates[0].title);
    await audit(page);
    await press(page, 'j', 'Enter');
    await read(page, gates[1].title);
    await see(page, '2 of 20');
    await press(page, 'j');
    await read(page, gates[2].title);
    for (const gate of [gates[1], gates[0]]) {
      await press(page, 'k');
      await read(page, gate.title);
    }

    // A comment is typed with the focus outside its field.
    await page.keyboard.type('add a bit\n');

    // Enter is still down from something else when the button gets the focus.
    await page.keyboard.down('Enter');
    await press(page, 'a');
    for (let repeat = 0; repeat < 5; repeat += 1) await page.keyboard.down('Enter');
    await page.keyboard.up('Enter');
    await audit(page);
    expect((await show(gates[0].id)).status).toBe('open');

    // Keys that were meant for one gate arrive just as the next is drawn.
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    await press(page, 'a', 'Enter');
    await until('the second gate', async () => {
      if (await page.getByRole('heading', { name: gates[1].title, exact: true }).isVisible())
        return true;
      await page.clock.runFor(20);
    });
    await press(page, 'a', 'Enter');
    await page.clock.resume();
    await read(page, gates[1].title);
    await see(page, '1 of 19');
    expect((await show(gates[1].id)).status).toBe('open');

    const verbs = { 3: 'reject', 7: 'snooze', 11: 'revise' };
    for (const [index, gate] of [...gates.entries()].slice(1)) {
      await read(page, gate.title);
      await see(page.getByRole('status', { name: 'The gate before' }), gates[index - 1].title);
      if (index < GATES - 1) await see(page, `1 of ${GATES - index}`);
      if (verbs[index] === 'reject') await write(page, 'r', 'Not this way');
      else if (verbs[index] === 'revise') await write(page, 'c', 'Say more');
      else if (verbs[index] === 'snooze') {
        await press(page, 's');
        await page.getByRole('menuitem', { name: 'For an hour' }).press('Enter');
      } else await press(page, 'a', 'Enter');
    }
    await see(page, 'Nothing is waiting for you');
    await audit(page);

    const statuses = { reject: 'rejected', snooze: 'open', revise: 'revised' };
    const after = await Promise.all(gates.map(({ id }) => show(id)));
    expect(after.map(({ status }) => status)).toEqual(
      gates.map((_, index) => statuses[verbs[index]] ?? 'approved'),
    );
    expect(after[3].votes).toMatchObject([{ by: { email: ana.email }, comment: 'Not this way' }]);
    expect(after[11].votes).toMatchObject([{ comment: 'Say more' }]);
    const snoozed = await ana.api.gate.list.query({ mine: true, snoozed: true });
    expect(snoozed.map(({ id }) => id)).toEqual([gates[7].id]);
  },
  900_000,
);
