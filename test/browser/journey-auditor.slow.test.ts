import { readFile } from 'node:fs/promises';
import { verifyReceipt } from '@countersign/activities/ledger/verify-receipt';
import { openDatabase } from '@countersign/prisma/client';
import { parse } from 'csv-parse/sync';
import { expect, onTestFinished, test } from 'vitest';
import { goalsOn } from '../harness/goals';
import { startService } from '../harness/service';
import { audit, browserPath, launchBrowser, newVisitor, phone, see } from './browser';

/** The middle of last month, for a visitor in Tokyo. */
function lastMonth(): Date {
  const there = new Date(Date.now() + 9 * 3_600_000);
  return new Date(Date.UTC(there.getUTCFullYear(), there.getUTCMonth() - 1, 15));
}

/** Last month a rule and the owner each approved a Goal. Since then the owner has rejected one. */
async function history(service) {
  const goals = goalsOn(service);
  const rules = [
    { name: 'docs go in', gates: ['adopt'], when: 'goal.domain == "docs"', effect: 'allow' },
  ];
  await goals
    .api()
    .definition.apply.mutate({ definitions: [{ kind: 'policy', name: 'house', rules }] });
  const [byRule, byPerson, later] = await Promise.all([
    goals.mend('echo 42 > src/answer.txt', { title: 'Mend the guide', domain: 'docs' }),
    goals.mend('echo 42 > src/answer.txt', { title: '修正 the answer' }),
    goals.mend('echo 42 > src/answer.txt', { title: 'Mend it again' }),
  ]);
  const gate = await goals.vote(byPerson.id, 'approve', '<b>Read</b> every line');
  await goals.vote(later.id, 'reject');
  await Promise.all([byRule, byPerson].map(({ id }) => goals.receipt(id)));
  const db = openDatabase(service.databaseUrl);
  await db.gate.updateMany({
    where: { goalId: { in: [byRule.id, byPerson.id] } },
    data: { closedAt: lastMonth() },
  });
  await db.$disconnect();
  return gate;
}

test.skipIf(!browserPath)(
  'an auditor learns who approved what last month, and on what evidence',
  async () => {
    const [service, browser] = await Promise.all([startService(), launchBrowser()]);
    onTestFinished(() => service.stop());
    onTestFinished(() => browser.close());
    const gate = await history(service);
    const auditor = { email: 'auditor@example.com', role: 'viewer', project: '*' };
    const { link } = await goalsOn(service).api().user.add.mutate(auditor);

    const page = await newVisitor(browser, service.url, { viewport: phone });
    const press = (name) => page.getByRole('button', { name }).first().click();
    async function download(name) {
      const started = page.waitForEvent('download');
      await press(name);
      return readFile(await (await started).path(), 'utf8');
    }
    await page.goto(link);
    await press('Accept the invitation');
    await page.getByLabel('New password', { exact: true }).waitFor();
    await page.goto('/decisions');
    await see(page, '2 approved and 1 rejected.');

    await page.getByLabel('Period').selectOption('Last month');
    await page.getByLabel('Outcome').selectOption('approved');
    await page.waitForURL(/from=\d{4}-\d\d-01&to=[\d-]+&status=approved/);
    await page.reload();
    await see(page, '2 approved. 1 by people and 1 by rules.');
    await see(page, 'Allowed by the rule "docs go in" (house v1)');
    const rows = parse(await download('Export as CSV'), { bom: true, columns: true });
    expect(rows.map(({ by, title }) => `${by}: ${title}`).sort()).toEqual([
      'people: 修正 the answer',
      'rule: Mend the guide',
    ]);
    expect(rows[0].checks).toBe('answer: failed before, passed after');
    expect(rows[0].evidence).toContain('reproduced: answer, passed');
    const printed = await service.cli(['audit', 'decisions', '--status', 'approved']);
    expect(parse(printed.stdout, { columns: true })).toEqual(rows);

    await page.getByLabel('Decided by').selectOption('owner@localhost');
    await see(page, '1 approved. 1 by people.');
    const decisions = page.getByRole('list', { name: 'Decisions' });
    for (const text of [gate.headline, '<b>Read</b> every line', '1 of 1 check passed'])
      await see(decisions, text);
    await press(/^Evidence: .*reproduced/);
    await see(decisions, 'passed after the change');
    await audit(page);

    await decisions.getByRole('link', { name: 'Gate', exact: true }).click();
    await page.waitForURL(gate.url);
    await page.goBack();
    await decisions.getByRole('link', { name: /^Receipt/ }).click();
    await see(page, 'Signature verified');
    await audit(page);
    const [envelope, key] = [
      await download('Download the Receipt'),
      await download('Download the public key'),
    ];
    expect(verifyReceipt(envelope, key)).toMatchObject({
      valid: true,
      receipt: { goal: { id: gate.goal } },
    });

    await page.emulateMedia({ media: 'print' });
    await see(page, '<b>Read</b> every line');
    expect(await page.getByRole('button').or(page.getByRole('navigation')).count()).toBe(0);
  },
);
