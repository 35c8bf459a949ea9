// Writes the manual's pictures, from a service of its own that is filled by really running Goals.
import { mkdir } from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import type { Browser, Page } from 'playwright-core';
import { browserPath, launchBrowser, phone, settle } from '../browser/browser';
import { startService } from '../harness/service';
import { openShowcase, type Showcase } from './fill';

const WAITING = 10;
const checkout = fileURLToPath(new URL('../..', import.meta.url));
const wide = { viewport: { width: 1280, height: 800 } };
const narrow = { viewport: phone, deviceScaleFactor: 2 };

const { values } = parseArgs({
  options: {
    goals: { type: 'string', default: '100' },
    out: { type: 'string', default: join(checkout, 'docs/images') },
  },
});
const goals = Number(values.goals);
if (!Number.isInteger(goals) || goals < WAITING) {
  throw new Error(`--goals takes a whole number from ${WAITING}.`);
}
if (!browserPath) throw new Error('Screenshots need Chromium.');

async function shotsOf({ api }: Showcase) {
  const gates = await api.gate.list.query();
  const select = gates.find(({ kind }) => kind === 'select');
  const adopt = gates.find(({ kind, title }) => kind === 'adopt' && !title.startsWith('Sales'));
  return [
    { name: 'gate', path: `/gates/${adopt.id}`, screen: wide },
    { name: 'gate-phone', path: `/gates/${adopt.id}`, screen: { ...narrow, colorScheme: 'dark' } },
    { name: 'inbox', path: '/', screen: wide },
    { name: 'selection', path: `/gates/${select.id}`, screen: wide, from: 'The Proposals' },
    { name: 'watch', path: '/watches/advisories', screen: wide },
    { name: 'agents', path: '/agents', screen: wide },
    { name: 'insights', path: '/insights?days=7', screen: wide },
  ];
}

/** Puts neutral names in place of this machine's folders, port and user, and fails if one is left. */
async function disguise(
  page: Page,
  names: [real: string | RegExp, shown: string][],
): Promise<void> {
  const text = await page.evaluate((pairs) => {
    const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
      for (const [real, shown] of pairs) node.nodeValue = node.nodeValue.replaceAll(real, shown);
    }
    return document.querySelector('main').textContent;
  }, names);
  const left = [`${tmpdir()}/`, `${homedir()}/`, checkout].find((path) => text.includes(path));
  if (left) throw new Error(`${page.url()} shows ${left}. Give that folder a neutral name here.`);
}

async function shoot(browser: Browser, service, showcase: Showcase): Promise<void> {
  const owner = (await showcase.api.auth.me.query()).person.name;
  const names = [
    [showcase.repository.path, '/srv/shop'],
    [showcase.feeds, '/srv/feeds'],
    [service.url, 'https://countersign.example.com'],
    [new RegExp(`\\b${owner.replace(/\W/g, '.')}\\b`, 'g'), 'admin'],
  ];
  for (const { name, path, screen, from } of await shotsOf(showcase)) {
    const setting = { locale: 'en-US', timezoneId: 'UTC', reducedMotion: 'reduce' };
    const page = await browser.newPage({ ...setting, ...screen, baseURL: service.url });
    const { link } = await showcase.people.payments.api.auth.link.mutate({ next: path });
    await page.goto(link);
    await page.waitForURL(path);
    await settle(page);
    if (from) await page.getByRole('region', { name: from }).evaluate((it) => it.scrollIntoView());
    await disguise(page, names);
    const file = join(values.out, `${name}.png`);
    const { length } = await page.screenshot({ path: file });
    console.log(`${file}: ${Math.round(length / 1000)} kB`);
    await page.close();
  }
}

await mkdir(values.out, { recursive: true });
const service = await startService({ ownServers: true });
let showcase: Showcase | undefined;
let browser: Browser | undefined;
try {
  showcase = await openShowcase(service);
  console.log(`Running ${goals} Goals…`);
  await showcase.fill({ waiting: WAITING, closed: goals - WAITING });
  browser = await launchBrowser();
  await shoot(browser, service, showcase);
} finally {
  await browser?.close();
  await showcase?.close();
  await service.stop();
}
process.exit(0);
