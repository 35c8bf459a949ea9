import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { makeRepository, type Repository } from '../harness/repository';
import { startService, type TestService } from '../harness/service';
import { audit, browserPath, launchBrowser, newVisitor, phone, see } from './browser';

// Each test goes on from what those before it left.

const script = `if [ -d evaluation ]; then echo done >> evaluation/notes.txt; else echo hello > greeting.txt; fi
echo "Added a greeting."`;

describe.skipIf(!browserPath)("a newcomer's first hour", () => {
  let service: TestService;
  let browser: Browser;
  let first: string;
  let repository: Repository;
  let tools: Repository;

  beforeAll(async () => {
    service = await startService({ ownServers: true, args: ['--example'] });
    browser = await launchBrowser();
    repository = await makeRepository({ 'check.sh': 'grep hello greeting.txt' });
    tools = await makeRepository({ 'agent.sh': script });
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
    await Promise.all([repository?.remove(), tools?.remove()]);
  });

  const button = (scope, name) => scope.getByRole('button', { name, exact: true });
  const link = (scope, name) => scope.getByRole('link', { name, exact: true });
  const region = (page, name) => page.getByRole('region', { name, exact: true });
  const field = (page, name) => page.getByLabel(name, { exact: true });
  const goalId = (page) => new URL(page.url()).pathname.split('/')[2];
  const titled = async (title) =>
    (await service.json(['goal', 'list'])).filter((goal) => goal.title === title);

  /** What a screen reader says of a field that is marked as wrong. */
  async function faultOf(page, name) {
    const input = field(page, name).and(page.locator('[aria-invalid="true"]'));
    return page.locator(`[id="${await input.getAttribute('aria-describedby')}"]`).innerText();
  }

  async function approve(page) {
    await page.getByRole('button', { name: /^Approve and/ }).click();
    await link(page, 'See the Receipt').waitFor();
  }

  test('from the printed link to their own agent and an adopted Goal, with no terminal', async () => {
    const page = await newVisitor(browser, service.url, { expectedErrors: /ERR_FAILED/ });
    await page.goto(/http\S+sign-in\?\S+/.exec(service.output())[0]);
    await approve(page);
    await page
      .getByRole('link', { name: /^Inbox/ })
      .first()
      .click();
    const guide = region(page, 'Getting started');
    await see(guide, '1 of 4');
    await audit(page);

    await link(guide, 'Add an agent').click();
    await field(page, 'Where the key is').fill('sk-made-up-0123');
    await button(page, 'Save and check the agent').click();
    expect(await faultOf(page, 'Where the key is')).toContain('Do not paste the key itself');
    await audit(page);
    await page.getByRole('radio', { name: 'Your own command' }).check();
    await field(page, 'Name').fill('syntax-renamer');
    await field(page, 'Command').fill(`sh ${tools.path}/agnet.sh`);
    await button(page, 'Save and check the agent').click();
    expect(await faultOf(page, 'Name')).toContain('exists already');
    await field(page, 'Name').fill('greeter');
    await button(page, 'Save and check the agent').click();
    await see(region(page, 'Can it start?'), 'agnet.sh, which does not exist');
    await button(page, 'Change it').click();
    await field(page, 'Command').fill(`sh ${tools.path}/agent.sh`);
    await button(page, 'Save and check the agent').click();
    await see(region(page, 'Can it start?'), 'has what it needs');
    await button(page, 'Certify').click();
    await button(page, 'Start the evaluation').click();
    await see(page, /^Certified$/);
    await audit(page);

    await link(page, 'Give it a Goal').click();
    await field(page, 'Title').fill('Add a greeting');
    await field(page, 'Brief').fill('Say 你好 too.');
    await field(page, 'Files to attach').setInputFiles({
      name: '说明.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('Be kind.'),
    });
    await see(page, '说明.txt');
    await field(page, 'Repository').fill(repository.path);
    await field(page, 'Branch or commit').fill('mian');
    await field(page, 'Check 1').fill('no-such-runner check.sh');
    await button(page, 'Start the Goal').click();
    expect(await faultOf(page, 'Branch or commit')).toContain('no branch, tag or commit "mian"');
    expect(await faultOf(page, 'Check 1')).toContain("not on the service's PATH");
    await field(page, 'Branch or commit').and(page.locator(':focus')).waitFor();
    expect(await titled('Add a greeting')).toEqual([]);
    await audit(page);

    await page.reload();
    await field(page, 'Branch or commit').fill('main');
    await field(page, 'Check 1').fill('sh check.sh');
    await page.getByRole('radio', { name: 'Best fit' }).check();
    await see(region(page, 'Preflight'), /^Ready$/);
    await see(region(page, 'Preflight'), 'Why greeter');

    // The answer to the first press is lost, and the second is a double one.
    const loseAnswer = (route) => route.fetch().then(() => route.abort());
    await page.route('**/goal.submit*', loseAnswer, { times: 1 });
    await button(page, 'Start the Goal').click();
    await see(region(page, 'Preflight'), 'did not answer');
    await button(page, 'Start the Goal').dblclick();
    await page.waitForURL(/goals\/goal_/);
    first = goalId(page);
    expect(await titled('Add a greeting')).toHaveLength(1);
    expect((await service.json(['goal', 'show', first])).submission).toMatchObject({
      brief: 'Say 你好 too.',
      attach: [{ name: '说明.txt' }],
    });

    await link(page, 'Go to the gate').waitFor();
    await page.goto('/goals');
    await see(guide, '3 of 4');
    await link(guide, 'Open its gate').click();
    await approve(page);
    const branch = await repository.git('branch', '--list', 'countersign/*', '--format=%(refname)');
    expect(await repository.git('show', `${branch}:greeting.txt`)).toBe('hello');
    const answered = page.waitForResponse(/goal\.guide/);
    await page.goto('/goals');
    await answered;
    await see(page, 'Add a greeting');
    expect(await guide.count()).toBe(0);
  });

  test('on a phone, they find the Goal again, check it, edit it as YAML and cancel the new one', async () => {
    const page = await newVisitor(browser, service.url, { viewport: phone });
    await page.goto((await service.json(['link', '--next', '/goals'])).link);
    await field(page, 'Filter by outcome').selectOption('adopted');
    await field(page, 'Filter by agent').selectOption('greeter');
    await page.reload();
    const rows = page.getByRole('list', { name: 'Goals' }).getByRole('link');
    await rows.first().waitFor();
    expect(await rows.allInnerTexts()).toEqual([expect.stringContaining('Add a greeting')]);
    await audit(page);
    await rows.click();

    await button(page, 'Replay the verdicts').click();
    await see(page, /No difference in \d+ verdict/);
    const started = page.waitForEvent('download');
    await button(page, 'Download the patch').click();
    const patch = join(service.home, 'change.patch');
    await (await started).saveAs(patch);
    await repository.git('apply', '--check', patch);
    expect(await readFile(patch, 'utf8')).toContain('+hello');
    await audit(page);

    await link(page, 'Edit and run again').click();
    await button(page, 'YAML').click();
    const yaml = field(page, 'The Goal as YAML');
    const text = await yaml.inputValue();
    await yaml.fill(`${text}fallbak: [text-replacer]\n`);
    await button(page, 'Start the Goal').click();
    await see(page, 'Did you mean');
    await audit(page);
    await yaml.fill(`${text}fallback: [text-replacer]\n`);
    await button(page, 'Form').click();
    await field(page, 'Title').fill('Add another greeting');
    await button(page, 'Start the Goal').click();
    await page.waitForURL(/goals\/goal_/);
    const { submission } = await service.json(['goal', 'show', first]);
    expect((await service.json(['goal', 'show', goalId(page)])).submission).toEqual({
      ...submission,
      title: 'Add another greeting',
      fallback: ['text-replacer'],
    });
    await button(page, 'Cancel').click();
    await button(page, 'Cancel the Goal').click();
    await see(page, /^Cancelled$/);

    await page.goto('/agents');
    await button(page, 'Rebuild the records').click();
    await button(page, 'Rebuild from the Receipts').click();
    await see(page, /Read \d+ Receipts, and derived [1-9]/);
    await audit(page);
    await page.goto('/account');
    await button(page, 'Make a sign-in link').click();
    const other = await newVisitor(browser, service.url);
    await other.goto(await page.getByText(/^http\S+sign-in/).innerText());
    await other.getByRole('heading', { name: 'Inbox' }).waitFor();
    await audit(page);
  });

  test('a known program is told where its key is missing, and a Goal can be an arena or a Playbook', async () => {
    const input = JSON.stringify({
      kind: 'playbook',
      name: 'greet',
      inputs: { who: { type: 'string' } },
      goal: { title: `Greet \${{ inputs.who }}`, agent: 'greeter' },
    });
    expect(await service.cli(['apply', '-'], { input })).toMatchObject({ exitCode: 0 });
    const page = await newVisitor(browser, service.url);
    await page.goto((await service.json(['link', '--next', '/agents/new'])).link);
    await field(page, 'Program').selectOption('qwen');
    await field(page, 'Address').fill('http://127.0.0.1:9/v1');
    await field(page, 'Where the key is').fill(join(tools.path, 'key.txt'));
    await field(page, 'Dollars a million input tokens').fill('0');
    await field(page, 'Dollars a million output tokens').fill('0');
    await button(page, 'Save and check the agent').click();
    await see(region(page, 'Can it start?'), 'key.txt, which is missing');
    await audit(page);

    await link(page, 'Give it a Goal').click();
    await field(page, 'Title').fill('Compare');
    await page.getByRole('radio', { name: 'An arena' }).check();
    for (const name of ['alias-keeper', 'syntax-renamer'])
      await page.getByRole('checkbox', { name }).check();
    await see(region(page, 'Preflight'), /^Ready$/);
    await see(region(page, 'Preflight'), '"syntax-renamer" has what it needs');
    await audit(page);

    await button(page, 'From a Playbook').click();
    await page.getByRole('textbox', { name: /^who/i }).fill('Ada');
    await audit(page);
    await button(page, 'Start a Goal').click();
    await page.getByRole('heading', { name: 'Greet Ada', level: 1 }).waitFor();
  });

  test('the command line has the same preflight', async () => {
    const dryRun = (run) => {
      const input = JSON.stringify({
        kind: 'goal',
        title: 'Dry',
        agent: 'greeter',
        workspace: { git: repository.path },
        done: { checks: [{ run }] },
      });
      return service.cli(['goal', 'submit', '-', '--dry-run'], { input });
    };
    expect(await dryRun('sh check.sh')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/"greeter" has what it needs.*The Goal is ready/s),
    });
    expect(await dryRun('no-such-runner')).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining('would be refused'),
    });
    expect(await titled('Dry')).toEqual([]);
  });
});
