import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { everyPhase } from '../harness/arena-agents';
import { addColleague } from '../harness/colleague';
import { goalsOn } from '../harness/goals';
import { startMailServer } from '../harness/mail-server';
import { makeRepository, type Repository } from '../harness/repository';
import { startService, type TestService } from '../harness/service';
import { until } from '../harness/until';
import { audit, browserPath, launchBrowser, newVisitor, phone, see } from './browser';

// No name under .invalid resolves, and a visitor fails the test by asking another origin for anything.
const planted = `退款\u202E <script>alert(1)</script> <img src=x onerror=alert(2)> ![far](https://images.invalid/a.png) ${'W'.repeat(1500)}`;

const cart = `/** The sum of a cart. */
export function total(items) {
  let sum = 0;
  for (const { price } of items) sum += price;
  return sum;
}
`;

describe.skipIf(!browserPath)('reviewing a change', () => {
  let service: TestService;
  let browser: Browser;
  let repository: Repository;

  async function file(name, text) {
    await writeFile(join(service.home, name), text);
    return join(service.home, name);
  }

  const send = async (command, document) =>
    service.json([...command, await file('document.json', JSON.stringify(document))]);

  beforeAll(async () => {
    service = await startService();
    browser = await launchBrowser();
    repository = await makeRepository({
      'src/cart/total.js': cart,
      'docs/说明.md': '# 价格\n\nTotals are exact.\n',
      'prices.csv': 'item,euros\ntea,3\n茶壶,24\n',
      'logo.svg':
        '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="80"><rect width="80" height="80"/></svg>\n',
    });
    const command = ['node', fileURLToPath(new URL('reviewed-agent.mjs', import.meta.url))];
    for (const name of ['scribe', 'rival']) {
      await send(['apply'], {
        kind: 'agent',
        name,
        adapter: 'command',
        command,
        env: { PLANTED: planted },
        ...everyPhase,
      });
    }
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
    await repository?.remove();
  });

  const nextGate = async (goalId) => (await service.json(['goal', 'wait', goalId])).gates[0];

  async function gateFor(title, more) {
    const goal = await send(['goal', 'submit'], {
      kind: 'goal',
      title,
      workspace: { git: repository.path },
      ...more,
    });
    return nextGate(goal.id);
  }

  async function visit(path, options?) {
    const page = await newVisitor(browser, service.url, options);
    await page.goto((await service.json(['link', '--next', path])).link);
    await page.waitForURL(path);
    return page;
  }

  const button = (scope, name) => scope.getByRole('button', { name }).first();
  const region = (page, name) => page.getByRole('region', { name, exact: true });
  const fileIn = (scope, name) => scope.getByRole('article', { name });

  async function reach(scope, name) {
    await fileIn(scope, name).scrollIntoViewIfNeeded();
    return fileIn(scope, name);
  }

  async function expectHarmless(page) {
    await see(page, '<script>alert(1)</script>');
    await see(page, '退款<U+202E>');
    const main = page.locator('main');
    expect(await main.locator('script, iframe, img:not([src^="/api/image?"])').count()).toBe(0);
    expect(await main.textContent()).not.toContain('\u202E');
    await audit(page);
  }

  test('files show as what they are, and comments on lines go round to the agent and back', async () => {
    const first = await gateFor('Round the totals', { agent: 'scribe' });
    const page = await visit(`/gates/${first.id}`);
    const diff = region(page, 'The change');
    const code = fileIn(diff, 'src/cart/total.js');

    await button(diff, 'modified total.js').click();
    expect(await page.locator(':focus').innerText()).toContain('src/cart/total.js');
    await see(code.locator('ins [data-scope=keyword]'), 'return');
    const document = fileIn(diff, 'docs/说明.md');
    await button(document, 'Rendered').click();
    await see(document.locator('strong'), 'rounded');
    await see(document, 'Totals are exact.');
    await see((await reach(diff, 'prices.csv')).getByRole('row', { name: '+2 tea' }), '3.50');
    await see(await reach(diff, 'dot.png'), '1 × 1 px');
    await see(await reach(diff, 'logo.svg'), '80 × 80 px');
    await see(fileIn(diff, 'logo.svg'), '160 × 80 px');

    await button(code, 'Comment on line 5').click();
    await page.keyboard.type('Round to cents');
    await page.keyboard.press('Escape');
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('Enter');
    await page.keyboard.insertText('为什么删除？');
    await audit(page);
    await page.reload();
    await see(page, '2 line comments will go with your vote');
    await see(await reach(diff, 'src/cart/total.js'), '为什么删除？');
    await button(page, 'Ask for changes').click();
    await button(page, 'Ask for changes').click();
    await see(page, 'Superseded');
    expect(await page.getByText('Not sent').count()).toBe(0);

    const second = await nextGate(first.goal);
    await page.goto(`/gates/${second.id}`);
    const summary = region(page, 'The agent’s summary');
    await see(summary, 'src/cart/total.js|after|5|return round(sum, 0);|Round to cents');
    await see(summary, 'src/cart/total.js|before|5|return sum;|为什么删除？');
    const since = region(page, 'Since the earlier version');
    await see(since.locator('del'), 'round(sum, 0)');
    await see(since.locator('ins'), 'round(sum, 1)');
    await see(fileIn(since, 'total.js'), 'Round to cents');
    await see(since, 'The same as before: 4 files');
    await audit(page);

    // Changes are asked for twice more while the page stands, with a draft on it.
    await button(await reach(diff, 'src/cart/total.js'), 'Comment on line 3').click();
    await page.keyboard.type('Too late');
    const revise = (gate, ...words) =>
      service.json(['gate', 'revise', gate.id, '--digest', gate.digest, ...words]);
    await revise(second, '--line', 'src/cart/total.js:5:Still wrong');
    await see(page, 'Not sent: 1 line comment');
    expect((await service.cli(['gate', 'show', second.id])).stdout).toContain(
      'total.js, line 5: return round(sum, 1);',
    );
    await revise(await nextGate(first.goal), '--comment', 'Once more');
    const last = await nextGate(first.goal);

    const onlooker = await newVisitor(browser, service.url);
    await onlooker.goto(await (await addColleague(service, 'ana')).linkTo(`/gates/${first.id}`));
    await see(fileIn(onlooker, 'total.js'), 'Round to cents');
    await onlooker.goto(`/gates/${last.id}`);
    await see(onlooker, '3 versions back (your last look)');
    await see(region(onlooker, 'Since the earlier version').locator('del'), 'round(sum, 0)');

    const touch = await visit(`/gates/${last.id}`, { viewport: phone });
    const earlier = region(touch, 'Since the earlier version');
    await see(earlier.locator('del'), 'round(sum, 2)');
    await button(earlier, '3 versions back').click();
    await see(earlier.locator('del'), 'round(sum, 0)');
    await see(earlier.locator('ins'), 'round(sum, 3)');
    expect(await button(touch, 'Jump to one of').getAttribute('aria-expanded')).toBe('false');
    await button(await reach(region(touch, 'The change'), 'total.js'), 'Comment on line 4').click();
    await touch.keyboard.type('Could be a reduce');
    await button(touch, /^Done$/).click();
    await audit(touch);
    await button(touch, /^Approve and/).click();
    await touch.getByRole('link', { name: 'See the Receipt' }).click();
    for (const text of ['Round to cents', 'Still wrong', 'Could be a reduce'])
      await see(touch, text);
    await audit(touch);
  });

  test('planted text stays text in files, their names, tables, a mail and a summary', async () => {
    const mail = await startMailServer();
    onTestFinished(mail.stop);
    await send(['apply'], { kind: 'connection', name: 'mail', smtp: mail.smtp });
    const gate = await gateFor('Plant a report', {
      agent: 'scribe',
      connections: ['mail'],
      adopt: [
        {
          capability: 'email.send',
          with: { to: 'ana@example.com', file: '报告.md', attach: ['表格.csv'] },
        },
      ],
    });
    const page = await visit(`/gates/${gate.id}`, { expectedErrors: /status of 404/ });
    const asked = [];
    page.on('request', (request) => asked.push(request.url()));
    const diff = region(page, 'The change');

    const letter = fileIn(page, 'The mail');
    await letter.getByRole('heading', { name: '周报' }).waitFor();
    for (const text of ['ana@example.com', '表格.csv', '[image not loaded: far]'])
      await see(letter, text);
    await see(await reach(diff, '报告.md'), 'words that would vanish');
    await see((await reach(diff, '表格.csv')).getByRole('table'), '退款<U+202E> <script>');
    const code = await reach(diff, '<img src=x onerror=alert(4)><U+202E>gnp.js');
    await see(code.locator('[data-scope=string]'), 'short<U+202E><script>');
    await button(code, /more characters/).click();
    await see(await reach(diff, 'page.png'), 'is not an image');
    const drawing = await reach(diff, 'drawing.svg');
    await see(drawing, '160 × 80 px');
    await see(drawing, 'adds a script');
    await see(region(page, 'The agent’s summary'), '<script>alert(1)</script>');
    await expectHarmless(page);
    expect(asked.filter((url) => url.includes('planted'))).toEqual([]);

    const address = await drawing.locator('img').getAttribute('src');
    expect((await page.request.get(address)).headers()).toMatchObject({
      'content-type': 'image/svg+xml',
      'content-disposition': 'attachment',
      'content-security-policy': expect.stringContaining('sandbox'),
    });
    expect((await fetch(service.url + address)).status).toBe(401);

    await page.goto(`/goals/${gate.goal}`);
    await (await reach(diff, '表格.csv')).getByRole('table').waitFor();
    await expectHarmless(page);
  });

  test('planted text stays text in Proposals, Challenges and trials', async () => {
    const gate = await gateFor('Plant in an arena', {
      arena: { agents: ['scribe', 'rival'], trial: true },
      done: { checks: [{ name: 'there', run: 'test -f drawing.svg' }] },
    });
    const page = await visit(`/gates/${gate.id}`, { expectedErrors: /status of 404/ });
    await see(page.getByRole('article', { name: 'Proposal A' }), '<script>alert(1)</script>');
    await see(await reach(page, 'drawing.svg'), '160 × 80 px');
    await expectHarmless(page);
  });

  test('planted text stays text in a Watch’s rows', async () => {
    const rows = [{ id: '订单\u202E<b>1</b>', title: planted }];
    const { path, remove } = await makeRepository({ 'rows.json': JSON.stringify(rows) });
    onTestFinished(remove);
    await send(['apply'], {
      kind: 'watch',
      name: 'orders',
      sources: [
        {
          name: 'shop',
          file: `${path}/rows.json`,
          record: { object: 'row.id' },
        },
      ],
      score: { size: { weight: 1, value: '1.0' } },
      levels: { notice: 0.5 },
    });
    await service.json(['watch', 'run', 'orders']);
    const api = goalsOn(service).api();
    const round = await until(
      'the Round',
      async () => (await api.watch.rounds.query({ name: 'orders' }))[0],
    );

    const page = await visit(`/rounds/${round.id}`);
    await see(page, '订单<U+202E><b>1</b>');
    await expectHarmless(page);
    await page.goto('/watches/orders');
    await expectHarmless(page);
  });
});
