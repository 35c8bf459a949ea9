import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { table } from '@countersign/cli/render/layout';
import type { Browser } from 'playwright-core';
import { browserPath, launchBrowser } from '../browser/browser';
import { addColleague } from '../harness/colleague';
import { startService, type TestService } from '../harness/service';
import { openGates } from './console/gates';
import { DECIDABLE, fillInbox } from './console/inbox';
import { type Sign, signIn, timeLoad, weigh } from './console/measure';
import { median } from './timing';

const RUNS = 9;
const GATES = { few: 100, many: 10_000 };
const LINES = { short: 50, long: 5000 };
const TARGETS = { inbox: 2, diff: 3, bytes: 1_000_000 };

const figure = (value: number) => value.toLocaleString('en-US');

/** Takes the two in turn, so that whatever else the machine does weighs on both. */
async function compare(small: () => Promise<number>, large: () => Promise<number>, target: number) {
  // The first of each warms the service and the browser's cache up.
  await small();
  await large();
  const [smallMs, largeMs] = [[], []];
  for (let run = 0; run < RUNS; run += 1) {
    smallMs.push(await small());
    largeMs.push(await large());
  }
  return { smallMs, largeMs, ratio: median(largeMs) / median(smallMs), target };
}

async function inboxOf(browser: Browser, service: TestService, total: number) {
  const viewer = await fillInbox(service, total);
  const page = await signIn(browser, await viewer.linkTo('/'));
  const signs: Sign[] = [
    ['[aria-label=Gates] > li:nth-child(25)', ''],
    ['main [role=status]', `${figure(total * DECIDABLE)} gates to decide`],
  ];
  return () => timeLoad(page, '/', signs);
}

async function measureGates(browser: Browser, service: TestService) {
  const paths = await openGates(service, LINES);
  const reader = await addColleague(service, 'reader');
  const page = await signIn(browser, await reader.linkTo('/'));
  const code: Sign[] = [
    ['button', 'Approve and'],
    ['ins', 'price1 '],
  ];
  const load = (path: string) => () => timeLoad(page, path, code);
  const diff = await compare(load(paths.short), load(paths.long), TARGETS.diff);
  const bytes = {
    code: await weigh(page, service.url + paths.long, code),
    report: await weigh(page, service.url + paths.report, [['td', 'France']]),
    select: await weigh(page, service.url + paths.select, [['ins', 'price1 ']]),
  };
  return { diff, javascript: { bytes, target: TARGETS.bytes } };
}

function describe({ inbox, diff, javascript }): string {
  const row = (label: string, ms: number[]) => [label, String(median(ms)), ms.join(' ')];
  const weights = Object.entries<number>(javascript.bytes).map(
    ([page, bytes]) => `${page} ${figure(bytes)}`,
  );
  return [
    table([
      ['', 'Median ms', 'Each run'],
      row(`The Inbox, ${figure(GATES.few)} open gates`, inbox.smallMs),
      row(`The Inbox, ${figure(GATES.many)} open gates`, inbox.largeMs),
      row(`A gate, ${figure(LINES.short)} lines`, diff.smallMs),
      row(`A gate, ${figure(LINES.long)} lines`, diff.largeMs),
    ]),
    `The full Inbox takes ${inbox.ratio.toFixed(2)} times as long, on ${availableParallelism()} cores. The target is at most ${inbox.target}.`,
    `The long diff takes ${diff.ratio.toFixed(2)} times as long. The target is at most ${diff.target}.`,
    `A gate's JavaScript, in decoded bytes: ${weights.join(', ')}. The target is under ${figure(javascript.target)}.`,
  ].join('\n');
}

const { values } = parseArgs({ options: { json: { type: 'boolean' } } });
if (!browserPath) throw new Error('This benchmark needs Chromium.');
const browser = await launchBrowser();
const services: TestService[] = [];
try {
  services.push(await startService({ ownServers: true }));
  services.push(await startService({ ownServers: true }));
  const [small, large] = services;
  const inbox = await compare(
    await inboxOf(browser, small, GATES.few),
    await inboxOf(browser, large, GATES.many),
    TARGETS.inbox,
  );
  await services.pop().stop();
  const result = { inbox, ...(await measureGates(browser, small)) };
  process.stdout.write(`${values.json ? JSON.stringify(result, null, 2) : describe(result)}\n`);
  const isQuick = [inbox, result.diff].every(({ ratio, target }) => ratio <= target);
  const isLight = Object.values(result.javascript.bytes).every((bytes) => bytes < TARGETS.bytes);
  if (!isQuick || !isLight) process.exitCode = 1;
} finally {
  await browser.close();
  await Promise.all(services.map((service) => service.stop()));
}
