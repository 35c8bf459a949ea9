import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';
import { openShowcase, type Showcase } from '../showcase/fill';
import {
  audit,
  browserPath,
  isInPlainSight,
  launchBrowser,
  newVisitor,
  phone,
  see,
  settle,
} from './browser';

const routes = readdirSync(new URL('../../apps/console/app', import.meta.url), { recursive: true })
  .filter((file) => basename(file) === 'page.tsx')
  .map((file) => `/${dirname(file)}`.replace(/\/\(.*?\)/g, '') || '/')
  .sort();
const signedIn = routes.filter((route) => route !== '/sign-in');
const FILLING_MS = 900_000;

const failed = /Could not (?:load|find)|could not be shown/;

let service: TestService;
let browser: Browser;

beforeAll(async () => {
  if (browserPath) [service, browser] = await Promise.all([startService(), launchBrowser()]);
});

afterAll(async () => {
  await browser?.close();
  await service?.stop();
});

describe.skipIf(!browserPath)('an empty service', () => {
  test('has no page that fails, or that shows only its heading', {
    timeout: FILLING_MS,
  }, async () => {
    const page = await newVisitor(browser, service.url);
    await page.goto((await service.json(['link'])).link);
    await page.waitForURL('/');
    for (const route of signedIn.filter((each) => !each.includes('['))) {
      await page.goto(route);
      await settle(page);
      expect(await page.getByText(failed).count(), route).toBe(0);
      await page
        .getByRole('main')
        .locator('p, li, label')
        .filter({ visible: true })
        .first()
        .waitFor();
      await audit(page);
    }
  });
});

describe.skipIf(!browserPath)('a filled service', () => {
  let showcase: Showcase;
  /** What stands for a route's parameter, by the route's first folder. */
  let samples: Record<string, string[]>;

  function addressesOf(route: string): string[] {
    if (!route.includes('[')) return [route];
    const values = samples[route.split('/')[1]];
    if (!values?.length) throw new Error(`Add a sample for ${route} to this test.`);
    return values.map((value) => route.replace(/\[.*?\]/, value));
  }

  async function visit(path: string, { as = showcase, ...options } = {}) {
    const page = await newVisitor(browser, service.url, options);
    await page.goto((await as.api.auth.link.mutate({ next: path })).link);
    await page.waitForURL(path);
    await settle(page);
    return page;
  }

  beforeAll(async () => {
    showcase = await openShowcase(service);
    await showcase.fill({ waiting: 4, closed: 6 });
    const { api } = showcase;
    const [round] = await api.watch.rounds.query({ name: 'advisories' });
    expect(round.findings).toMatchObject({ coverage: 'verified' });
    const [adopted] = await api.goal.list.query({ outcome: 'adopted', search: 'help page' });
    samples = {
      gates: (await api.gate.list.query()).map(({ id }) => id),
      goals: [adopted.id],
      playbooks: ['sales-report'],
      watches: ['advisories'],
      rounds: [round.id],
      catalog: ['git.branch'],
    };
  }, FILLING_MS);

  afterAll(() => showcase?.close());

  test.each(signedIn)('%s passes the audit, and says when it loads or cannot', async (route) => {
    const [first, ...others] = addressesOf(route);
    const page = await visit(first, { expectedErrors: /status of 422/ });
    for (const address of [null, ...others]) {
      if (address) await page.goto(address);
      await settle(page);
      expect(await page.getByText(failed).count()).toBe(0);
      await audit(page);
    }

    let refuse: () => void;
    const refused = new Promise((resolve) => {
      refuse = resolve;
    });
    const error = { message: 'Refused by the test.', code: -32022, data: { httpStatus: 422 } };
    await page.route('**/api/trpc/**', async (request) => {
      await refused;
      await request.fulfill({ status: 422, json: { error } });
    });
    await page.reload();
    await page
      .getByRole('main')
      .getByText(/^Loading/)
      .first()
      .waitFor({ state: 'attached' });
    refuse();
    await see(page.getByRole('main'), error.message);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });

  test('the pages outside the frame pass it too', async () => {
    const page = await newVisitor(browser, service.url, { expectedErrors: /status of 404/ });
    for (const path of ['/sign-in', '/no-such-page']) {
      await page.goto(path);
      await settle(page);
      await audit(page);
    }
  });

  test('the palette loads on first use, finds things, and only ever leads to a page', async () => {
    const [gate] = await showcase.api.gate.list.query({ search: 'Sales' });
    const page = await visit('/catalog');
    const field = page.getByRole('combobox', { name: 'Search or go to' });
    const scripts = [];
    page.on('request', (request) => request.resourceType() === 'script' && scripts.push(request));
    await page.keyboard.press('Control+k');
    await page.getByRole('option', { name: 'New Goal' }).waitFor();
    expect(scripts).not.toEqual([]);
    await audit(page);
    await field.fill('zebra');
    await see(page, 'Nothing matches.');
    await audit(page);
    await page.keyboard.press('Escape');

    for (const [text, option, address] of [
      ['advis', 'advisories', '/watches/advisories?project=default'],
      ['budg', 'Budgets', '/admin/budgets'],
      [gate.id, gate.title, `/gates/${gate.id}`],
    ]) {
      await page.keyboard.press('Control+k');
      await field.fill(text);
      await page.getByRole('option', { name: option, selected: true }).waitFor();
      await page.keyboard.press('Enter');
      await page.waitForURL(address);
    }
    await settle(page);
    await page.keyboard.press('Control+k');
    await field.fill('approve zebra');
    await see(page, 'Nothing matches.');
    await page.keyboard.press('Enter');
    await page.keyboard.press('Escape');
    // Alone, `a` would lead to Approve.
    await page.keyboard.type('ga');
    await page.waitForURL('/agents');
    expect(await showcase.api.gate.show.query({ id: gate.id })).toMatchObject({
      status: 'open',
      votes: [],
    });

    await page.keyboard.press('?');
    await see(page.getByRole('dialog', { name: 'Keyboard shortcuts' }), 'Ask for changes');
    await audit(page);
  });

  test('on a phone the menu holds what the person may use, and the bar fits', async () => {
    const page = await visit('/', {
      as: showcase.people.auditor,
      viewport: { ...phone, width: 320 },
    });
    const bar = page.getByRole('banner');
    expect(await bar.evaluate((it) => [it.scrollWidth, it.offsetHeight])).toEqual([320, 44]);
    expect(await bar.getByRole('link', { name: 'New Goal' }).count()).toBe(0);
    await bar.getByRole('button', { name: 'Menu' }).click();
    const places = page.getByRole('dialog').getByRole('link');
    expect((await places.allTextContents()).join(' ')).toBe(
      'Inbox Goals Decisions Playbooks Watches Agents Catalog Insights',
    );
    await audit(page);
    await places.last().click();
    await page.waitForURL('/insights');
    expect(await page.getByRole('dialog').count()).toBe(0);
  });

  test('four Proposals stand side by side next to the sidebar', async () => {
    const [gate] = await showcase.api.gate.list.query({ kind: 'select' });
    const page = await visit(`/gates/${gate.id}`);
    const cards = page.getByRole('article', { name: /^Proposal/ });
    const tops = await cards.evaluateAll((all) => all.map((it) => it.getBoundingClientRect().top));
    expect(tops).toEqual(Array(4).fill(tops[0]));
    expect(await isInPlainSight(page.getByRole('link', { name: /^Inbox \d+ to decide/ }))).toBe(
      true,
    );
  });

  test('offline, a page and the palette say so, and the page then catches up', async () => {
    const page = await visit('/goals', { expectedErrors: /ERR_INTERNET_DISCONNECTED/ });
    await page.context().setOffline(true);
    await see(page, 'Reconnecting');
    await page.keyboard.press('Control+k');
    await see(page.getByRole('dialog'), 'Could not load the search');
    await page.keyboard.press('Escape');
    const goal = { kind: 'goal', title: 'Sales of the lost hour', agent: 'steady' };
    await showcase.api.goal.submit.mutate({ goal });
    await page.context().setOffline(false);
    await see(page, goal.title);
    await until(
      'the banner to go',
      async () => (await page.getByText('Reconnecting').count()) === 0,
    );
  });

  test("times and days are the viewer's, and filters outlast a reload", async () => {
    const page = await visit(`/rounds/${samples.rounds[0]}`);
    const time = page.locator('time').first();
    const at = new Date(await time.getAttribute('datetime'));
    const clock = `${(at.getUTCHours() + 9) % 12 || 12}:${at.toISOString().slice(14, 19)}`;
    expect(await time.getAttribute('title')).toMatch(new RegExp(` ${clock}\\s[AP]M GMT\\+9$`));

    await page.goto('/insights');
    await see(page, '(Asia/Tokyo)');
    await page.getByRole('button', { name: '7 days' }).click();
    await page.reload();
    await page.getByRole('button', { name: '7 days', pressed: true }).waitFor();
  });
});
