import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from 'playwright-core';
import { desktop } from '../../browser/browser';

const PATIENCE_MS = 120_000;
const QUIET_MS = 2000;

/** What a page holds once it has loaded: an element that matches, with this text in it. */
export type Sign = [selector: string, text: string];

export async function signIn(browser: Browser, link: string): Promise<Page> {
  const page = await browser.newPage({ baseURL: new URL(link).origin, viewport: desktop });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(link);
  await page.waitForURL(({ pathname }) => pathname !== '/sign-in');
  return page;
}

/** By the page's own clock: from the navigation until every sign is drawn and the page is idle. */
async function open(page: Page, path: string, signs: Sign[]): Promise<number> {
  await page.goto(path, { waitUntil: 'commit' });
  return page.evaluate(
    async ({ signs, patienceMs }) => {
      for (const [selector, text] of signs) {
        while (
          ![...document.querySelectorAll(selector)].some((it) => it.textContent.includes(text))
        ) {
          if (performance.now() > patienceMs) throw new Error(`No ${selector} says "${text}"`);
          await new Promise(requestAnimationFrame);
        }
      }
      await new Promise(requestAnimationFrame);
      await new Promise((resolve) => requestIdleCallback(resolve));
      return Math.round(performance.now());
    },
    { signs, patienceMs: PATIENCE_MS },
  );
}

export async function timeLoad(page: Page, path: string, signs: Sign[]): Promise<number> {
  const ms = await open(page, path, signs);
  // A page that stayed open would take time from the next sample.
  await page.goto('about:blank');
  return ms;
}

/** Decoded bytes of all the JavaScript that the page gets with no cache, scrolled to its end. */
export async function weigh(signedIn: Page, path: string, signs: Sign[]): Promise<number> {
  const visitor = signedIn.context();
  const storageState = await visitor.storageState();
  const context = await visitor.browser().newContext({ storageState, viewport: desktop });
  const scripts = new Map<string, Promise<Buffer>>();
  context.on('response', (response) => {
    if (response.headers()['content-type']?.includes('javascript') && !scripts.has(response.url()))
      scripts.set(response.url(), response.body());
  });
  const page = await context.newPage();
  await open(page, path, signs);
  for (let known = -1; known < scripts.size; await sleep(QUIET_MS)) {
    known = scripts.size;
    await page.keyboard.press('End');
  }
  const inline = await page.locator('script:not([src])').allTextContents();
  const parts = [...(await Promise.all(scripts.values())), ...inline];
  await context.close();
  return parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
}
