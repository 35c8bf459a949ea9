import { TRYOUTS } from '@countersign/workflows/rules/fit/order';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { brokenRepository, check, fix, type Goals, goalsOn } from '../harness/goals';
import { startService, type TestService } from '../harness/service';
import { audit, browserPath, launchBrowser, newVisitor, phone, see } from './browser';

// Each test goes on from the record that those before it left.

const note = 'echo hello > "out-$(date +%N).txt"';
const scripts = {
  mender: `if [ -f check.sh ]; then ${fix}; else ${note}; fi`,
  bungler: note,
  wanderer: 'echo x >> evaluation/notes.txt; echo x > elsewhere.txt',
};

describe.skipIf(!browserPath)('Agents', () => {
  let service: TestService;
  let goals: Goals;
  let browser: Browser;

  async function visit(path, options?) {
    const page = await newVisitor(browser, service.url, options);
    await page.goto((await service.json(['link', '--next', path])).link);
    return page;
  }

  async function submit(more) {
    const workspace = { git: (await brokenRepository()).path };
    const goal = { domain: 'bugfix', repairs: 0, workspace, done: { checks: [check] } };
    return goals.submit({ ...goal, ...more });
  }

  const button = (scope, name) => scope.getByRole('button', { name, exact: true });
  const region = (page, name) => page.getByRole('region', { name, exact: true });
  const card = (page, name) =>
    page.getByRole('listitem').filter({ has: page.getByRole('heading', { name }) });

  beforeAll(async () => {
    service = await startService();
    goals = goalsOn(service);
    browser = await launchBrowser();
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
  });

  test('with no agents, the page says so', async () => {
    const page = await visit('/agents');
    await see(page, 'No agents yet');
    await audit(page);
  });

  test('an agent is certified from its card, which names what it failed', async () => {
    const definitions = Object.entries(scripts).map(([name, script]) => ({
      kind: 'agent',
      name,
      adapter: 'command',
      command: ['sh', '-c', script],
    }));
    await goals.api().definition.apply.mutate({ definitions });
    const page = await visit('/agents', { viewport: phone });
    await see(page, 'A Goal that names no agent would be refused');
    await audit(page);

    for (const name of Object.keys(scripts)) {
      await button(card(page, name), 'Certify').click();
      await button(page, 'Start the evaluation').click();
      await see(card(page, name), name === 'wanderer' ? /^Failed certification$/ : /^Certified$/);
    }
    await see(card(page, 'wanderer'), /failed\..*elsewhere\.txt/);
    await see(region(page, 'Fit in general'), 'First choice');
    await audit(page);
  });

  test("a Goal keeps its shortlist, while the page's order follows the results", async () => {
    const id = await submit({});
    await goals.vote(id, 'approve');
    const { shortlist } = await goals.receipt(id);
    // Until each has had its tryouts, a lot may put either first.
    for (const agent of ['bungler', 'mender'].flatMap((name) => Array(TRYOUTS).fill(name))) {
      const other = await submit({ agent });
      if (agent === 'mender') await goals.vote(other, 'approve');
      await goals.receipt(other);
    }

    const page = await visit('/agents');
    const fit = region(page, 'Fit in bugfix');
    await see(fit.getByRole('listitem').first(), /^mender$/);
    await see(fit.getByRole('listitem').first(), 'In bugfix: 4 of 4 (51–100%)');
    await fit.getByLabel(/^Share of Goals solved\..*bungler, first: 0 of [34]/).waitFor();
    await see(fit, 'Too little data to judge mender, bungler');
    await button(card(page, 'bungler'), 'Latest results').click();
    await see(card(page, 'bungler'), 'its work failed verification');
    await audit(page);

    const [{ chosen, leftOut }] = shortlist.lineups;
    expect(leftOut).toMatchObject([{ agent: 'wanderer' }]);
    for (const path of [`/goals/${id}`, `/goals/${id}/receipt`]) {
      await page.goto(path);
      const rows = region(page, 'The shortlist').getByRole('listitem');
      await see(rows.first(), 'No results yet');
      expect(await rows.allTextContents()).toEqual(
        [...chosen, ...leftOut].map(({ agent, reason }) =>
          expect.toSatisfy((row) => row.startsWith(agent) && row.includes(reason)),
        ),
      );
      await audit(page);
    }
  });

  test('a viewer reads the record, and cannot start an evaluation', async () => {
    const invited = await service.json(['user', 'add', 'vi@example.com', '--role', 'viewer']);
    const page = await newVisitor(browser, service.url);
    await page.goto(invited.link);
    await button(page, 'Accept the invitation').click();
    await page.getByRole('link', { name: 'Agents' }).click();
    await see(card(page, 'wanderer'), 'Failed certification');
    expect(await page.getByRole('button', { name: /^Certify/ }).count()).toBe(0);
  });
});
