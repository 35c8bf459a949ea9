import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

export const phone = { width: 390, height: 844 };
export const desktop = { width: 1280, height: 900 };

// The headless shell comes first: it draws no browser around the page, which costs much.
const programs = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
];

function findBrowser(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const candidates = programs.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.COUNTERSIGN_TEST_BROWSER || candidates.find((path) => existsSync(path));
  if (found) return found;
  const problem = 'No Chromium is on the PATH. Install it, or set COUNTERSIGN_TEST_BROWSER to one.';
  if (process.env.CI) throw new Error(problem);
  process.stderr.write(`\nSKIPPING THE BROWSER TESTS. ${problem}\n\n`);
  return undefined;
}

export const browserPath = findBrowser();

export function launchBrowser(): Promise<Browser> {
  return chromium.launch({
    executablePath: browserPath,
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
}

interface Visit {
  viewport?: { width: number; height: number };
  /** Errors in the browser's console that this test brings about on purpose. */
  expectedErrors?: RegExp;
  /** One more origin that they may go to, such as an identity provider's. */
  otherOrigin?: string;
}

/**
 * A visitor with no cookies. The test fails if a page of theirs logs an error, breaks its content
 * security policy, opens a dialog or asks another origin for anything.
 */
export async function newVisitor(
  browser: Browser,
  origin: string,
  visit: Visit = {},
): Promise<Page> {
  const context = await browser.newContext({
    baseURL: origin,
    viewport: visit.viewport ?? desktop,
    locale: 'en-US',
    timezoneId: 'Asia/Tokyo',
    reducedMotion: 'reduce',
  });
  context.setDefaultTimeout(60_000);
  const problems: string[] = [];
  await context.addInitScript(() =>
    document.addEventListener('securitypolicyviolation', (event) =>
      console.error(`${event.violatedDirective} blocked ${event.blockedURI}`),
    ),
  );
  context.on('console', (message) => {
    if (message.type() === 'error' && !visit.expectedErrors?.test(message.text()))
      problems.push(`${message.text()} at ${message.location().url}`);
  });
  context.on('weberror', (event) => problems.push(event.error().message));
  context.on('dialog', (dialog) => {
    problems.push(`A dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  context.on('request', (request) => {
    if ([origin, visit.otherOrigin].includes(new URL(request.url()).origin)) return;
    problems.push(`A request to ${request.url()}`);
  });
  onTestFinished(async () => {
    const seen = [...problems];
    await context.close();
    expect(seen).toEqual([]);
  });
  return context.newPage();
}

export function see(scope: Page | Locator, text: string | RegExp): Promise<void> {
  return scope.getByText(text).filter({ visible: true }).first().waitFor();
}

async function seriousFindings(page: Page): Promise<string[]> {
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ preload: false, resultTypes: ['violations'] })",
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}

/** No serious finding of axe and no sideways scroll: in the dark on a phone, and light on a desktop. */
export async function audit(page: Page): Promise<void> {
  const before = page.viewportSize() ?? desktop;
  await page.evaluate(axe.source);
  for (const [viewport, colorScheme] of [
    [phone, 'dark'],
    [desktop, 'light'],
  ] as const) {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme });
    expect(await seriousFindings(page)).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
  }
  await page.setViewportSize(before);
}

/** Whether all of it is on the screen with nothing on top, as the page stands. */
export function isInPlainSight(locator: Locator): Promise<boolean> {
  return locator.evaluate((element) =>
    [...element.getClientRects()].every(({ left, width, top, bottom }) =>
      [top + 2, bottom - 2].every((y) =>
        element.contains(document.elementFromPoint(left + width / 2, y)),
      ),
    ),
  );
}

/** Waits until the page has its heading and its font, and no part of it is loading. */
export async function settle(page: Page): Promise<void> {
  await page.getByRole('heading', { level: 1 }).first().waitFor();
  await page.waitForFunction(
    () =>
      document.fonts.status === 'loaded' &&
      ![...document.querySelectorAll('[role=status]')].some(({ textContent }) =>
        textContent.startsWith('Loading'),
      ),
  );
}
