import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openDatabase } from '@countersign/prisma/client';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { goalsOn } from '../harness/goals';
import { pastGoal } from '../harness/past-goals';
import { startService, type TestService } from '../harness/service';
import { audit, browserPath, desktop, launchBrowser, newVisitor, phone, see } from './browser';

describe.skipIf(!browserPath)('Insights', () => {
  let service: TestService;
  let browser: Browser;
  beforeAll(async () => {
    service = await startService();
    browser = await launchBrowser();
  });
  afterAll(async () => {
    await browser?.close();
    await service?.stop();
  });

  async function look(page, name: string) {
    await audit(page);
    const folder = process.env.COUNTERSIGN_TEST_SCREENSHOTS;
    for (const viewport of folder ? [phone, desktop] : []) {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme: viewport === phone ? 'dark' : 'light' });
      await page.screenshot({
        path: join(folder, `${name}-${viewport.width}.png`),
        fullPage: true,
      });
    }
  }

  test('says when it has too little data, then charts it, and exports it', async () => {
    const page = await newVisitor(browser, service.url);
    await page.goto((await service.json(['link', '--next', '/goals'])).link);
    await page.waitForURL('/goals');
    await page.getByRole('link', { name: 'Insights' }).click();
    await see(page, 'No Goal closed');
    expect(await page.getByText('Too little data').count()).toBe(5);
    await look(page, 'insights-empty');

    const goals = goalsOn(service);
    const { id } = await goals.mend(
      'grep -q 41 src/answer.txt && n=40 || n=42; echo $n > src/answer.txt',
    );
    await goals.vote(id, 'approve');
    await goals.receipt(id);
    expect(await service.json(['insights'])).toMatchObject({
      adoption: { count: 1, of: 1, share: null },
      waiting: { gates: 1 },
      rework: { count: 1, causes: expect.arrayContaining([{ cause: 'checks', goals: 1 }]) },
    });

    const db = openDatabase(service.databaseUrl);
    onTestFinished(() => db.$disconnect());
    for (let index = 0; index < 72; index += 1) {
      const arena = index % 5 === 0;
      await pastGoal(db, {
        word: 'zanzibar',
        arena,
        daysAgo: (index * index) % 29,
        outcome: index % 4 === 0 ? 'rejected' : 'adopted',
        usd: (arena ? 2.4 : 0.5) + (index % 7) / 20,
        waitMs: 30_000 * 1.9 ** (index % 13),
        gateStatus: index % 11 === 0 ? 'revised' : 'approved',
        turns:
          index % 6
            ? [['a', true]]
            : [
                ['a', false],
                [index % 18 ? 'a' : 'b', true],
              ],
        followUp: index === 7 ? 'reverted' : null,
      });
    }
    await page.reload();
    await see(page, 'Use one agent with a reviewer');
    expect(await page.locator('[aria-label^="Chart"]').count()).toBe(6);
    await look(page, 'insights');

    const downloading = page.waitForEvent('download');
    await page.getByRole('button', { name: 'Export figures' }).click();
    const exported = await readFile(await (await downloading).path(), 'utf8');
    expect(JSON.parse(exported)).toEqual(await service.json(['insights', '--export']));
    expect(exported).not.toMatch(/zanzibar|answer|default/);
    const { stdout } = await service.cli(['insights']);
    expect(stdout).toContain('Arena against one agent: Use one agent with a reviewer');
  });
});
