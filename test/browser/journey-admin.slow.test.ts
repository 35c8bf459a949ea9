import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Goals, goalsOn } from '../harness/goals';
import { scriptedServer } from '../harness/packs';
import { startService, type TestService } from '../harness/service';
import {
  audit,
  browserPath,
  isInPlainSight,
  launchBrowser,
  newVisitor,
  phone,
  see,
} from './browser';

describe.skipIf(!browserPath)('an admin', () => {
  let service: TestService;
  let browser: Browser;
  let goals: Goals;
  let writeDocs: () => Promise<string>;

  beforeAll(async () => {
    [service, browser] = await Promise.all([startService(), launchBrowser()]);
    goals = goalsOn(service);
    const agent = await goals.agent('mkdir docs && echo text > docs/guide.md');
    const done = { checks: [{ run: 'test -f docs/guide.md' }] };
    writeDocs = () => goals.submit({ title: 'Write the guide', agent, done });
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
  });

  async function visit(path, options = {}) {
    const page = await newVisitor(browser, service.url, options);
    await page.goto((await goals.api().auth.link.mutate({ next: path })).link);
    await page.waitForURL(path);
    return page;
  }
  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
  const fill = (scope, label, text) => scope.getByLabel(label, { exact: true }).fill(text);
  const editorOf = (page) => page.getByRole('textbox', { name: 'as YAML' });
  const stored = (kind) => goals.api().definition.list.query({ kind });
  const selected = (field) =>
    field.evaluate(({ value, selectionStart, selectionEnd }) =>
      value.slice(selectionStart, selectionEnd),
    );

  test('writes a rule on a phone, mends it at its line, and tests it on the past', async () => {
    await goals.gate(await writeDocs());
    const page = await visit('/admin/policies', { viewport: phone });
    const editor = editorOf(page);
    const when = (variable) => `    when: change.${variable}.all(p, p.startsWith("docs/"))`;
    const rule = (variable) =>
      `kind: policy\nname: house\nrules:\n  - name: docs go in\n${when(variable)}\n    gates: [adopt]`;

    await editor.fill(rule('pahts'));
    await editor.press('Enter');
    await editor.pressSequentially('effect: allow');
    await page.getByRole('button', { name: 'Line 5' }).click();
    expect(await selected(editor)).toBe(when('pahts'));
    await see(page, 'Did you mean "paths"?');
    await audit(page);

    await page.reload();
    await see(page, 'This is your draft from earlier');
    const typed = `${rule('pahts')}\n    effect: allow`;
    expect(await editor.inputValue()).toBe(typed);
    await editor.press('Control+Enter');
    await see(page, 'Nothing was applied');
    expect(await selected(editor)).toBe(when('pahts'));

    await page.keyboard.insertText(when('paths'));
    await see(page, '1 let through, and not put to people');
    await page.getByRole('link', { name: 'Write the guide' }).waitFor();
    expect(await stored('policy')).toEqual([]);
    await press(page, 'Apply');
    await see(page, 'The policy house was created.');
    await see(page, 'Version 1, in force');
    await audit(page);
    expect((await goals.receipt(await writeDocs())).outcome).toBe('adopted');
  });

  test('sets a budget, adds a pack, removes a person, and pauses everything', async () => {
    const page = await visit('/admin/budgets');
    const open = (name) => page.getByRole('link', { name, exact: true }).click();
    await press(page, 'New budget');
    await fill(page, 'Name', 'daily');
    await page.getByLabel('It renews').selectOption('day');
    await page.getByLabel('It covers').selectOption('project');
    await fill(page, 'Cost, in dollars', '12.5');
    await fill(page, 'Working time', 'a while');
    await press(page, 'Set the budget');
    await see(page, 'Give a duration with a unit');
    await audit(page);
    await fill(page, 'Working time', '8h');
    await press(page, 'Set the budget');
    await see(page, 'of $12.50');
    expect(await stored('budget')).toMatchObject([
      { scope: 'project:default', period: 'day', time: '8h' },
    ]);

    const tools = [{ name: 'open_ticket', description: 'Opens a ticket in the tracker.' }];
    const { mcp } = await scriptedServer(join(service.home, 'tracker'), tools);
    await open('Packs');
    await press(page, 'New pack');
    await editorOf(page).fill(`kind: pack\nname: tracker\nmcp: ${JSON.stringify(mcp)}`);
    await press(page, 'Apply');
    await see(page, 'The pack tracker was created.');
    await page.getByRole('link', { name: 'tracker.open_ticket' }).waitFor();
    await audit(page);

    const email = 'omar@example.com';
    await open('People');
    const form = page.getByRole('form', { name: 'Invite someone' });
    await fill(form, 'Email', email);
    await press(form, 'Invite');
    const row = page.getByRole('listitem', { name: email });
    await press(row, 'Edit');
    await row.getByLabel('Role').selectOption('approver');
    await press(row, 'Set role');
    await see(row, 'approver in default');
    const tokenFrom = async (scope) => {
      const code = new URL(await scope.getByText('/sign-in?code=').textContent()).searchParams.get(
        'code',
      );
      return (await goals.api().auth.login.mutate({ code })).token;
    };
    const statusWith = async (token) =>
      (await fetch(`${service.url}/api/v1/me`, { headers: { authorization: `Bearer ${token}` } }))
        .status;
    const lost = await tokenFrom(form);
    await page.reload();
    await press(row, 'Edit');
    await press(row, 'Reset their sign-in');
    await press(page, 'Reset it and invite them');
    const token = await tokenFrom(row);
    expect([await statusWith(lost), await statusWith(token)]).toEqual([401, 200]);
    await press(row, 'Disable');
    await press(page, 'Disable them');
    await see(row, 'Disabled');
    expect(await statusWith(token)).toBe(401);
    await audit(page);

    await open('Overview');
    await see(page, 'The service is ready.');
    await fill(page, 'Reason (optional)', 'The provider is overbilling');
    await press(page, 'Pause everything');
    const resume = page.getByRole('button', { name: 'Resume' });
    await resume.waitFor();
    const held = await writeDocs();
    await see(page, 'Paused, until an admin resumes.');
    await audit(page);
    await page.setViewportSize(phone);
    await resume.scrollIntoViewIfNeeded();
    expect(await isInPlainSight(resume)).toBe(true);
    await resume.click();
    expect((await goals.wait(held)).turns[0].status).toBe('completed');
  });

  test('applies two files after a dry run, and then needs a second look for changes', async () => {
    const page = await visit('/admin/definitions');
    const spare = { kind: 'agent', name: 'spare', adapter: 'command', command: ['true'] };
    const guard = `kind: policy\r
name: guard\r
rules:\r
  - { name: look, gates: [change], effect: ask, approvers: [role:admin, group:nobody], selfApproval: true }`;
    const chooser = page.waitForEvent('filechooser');
    await press(page, 'Open files…');
    await (await chooser).setFiles([
      { name: 'spare.json', mimeType: 'text/plain', buffer: Buffer.from(JSON.stringify(spare)) },
      {
        name: 'guard.yaml',
        mimeType: 'text/plain',
        buffer: Buffer.from(`\uFEFF${guard}`, 'utf16le'),
      },
    ]);
    await see(page, 'A draft, kept in this browser');
    await press(page, 'Show what would change');
    await see(page, 'The policy guard would be created.');
    await see(page, 'names group:nobody, which is nobody yet');
    await audit(page);
    expect(await stored('agent')).toHaveLength(1);
    await press(page, 'Apply');
    await see(page, 'The agent spare was created.');

    await press(page, 'spare agent');
    await press(page, 'Delete');
    await press(page, 'Delete the agent');
    await see(page, 'this waits at a gate');
    expect(await stored('agent')).toHaveLength(2);

    await page.getByRole('link', { name: 'Settings' }).click();
    await see(page, 'They hold in every project.');
    await editorOf(page).fill('kind: settings\ntimezone: Asia/Tokyo');
    await press(page, 'Apply');
    await see(page, 'this waits at a gate');
    await audit(page);
  });

  test('verifies the ledger with their own key, and never sends a private one', async () => {
    const page = await visit('/admin/audit');
    await press(page, 'With your own key, or a checkpoint');
    const key = page.getByLabel('Your copy of the public key');
    await key.setInputFiles(join(service.home, 'signing-key.pem'));
    await press(page, 'Verify');
    await see(page, 'so it was not sent');

    const download = page.waitForEvent('download');
    await press(page, 'Download the key, to keep for later');
    const buffer = await readFile(await (await download).path());
    await key.setInputFiles({ name: 'key.pem', mimeType: 'text/plain', buffer });
    const asked = page.waitForResponse(/audit\.verify/);
    await press(page, 'Verify');
    const { checks } = (await (await asked).json()).result.data;
    expect(checks).toContainEqual(expect.objectContaining({ name: 'key', status: 'pass' }));
    await page.getByRole('region', { name: 'Verification' }).waitFor();
    await audit(page);
  });

  test('pushes rows to a Watch, replays the Round, and tries a draft', async () => {
    const sources = [{ name: 'events', push: true, record: { object: 'row.id' } }];
    await goals.api().project.add.mutate({ name: 'ops' });
    await goals.api().definition.apply.mutate({
      definitions: [{ kind: 'watch', project: 'ops', name: 'events', sources, levels: { any: 0 } }],
    });
    const page = await visit('/watches/events?project=ops');
    await press(page, 'Push rows');
    const buffer = Buffer.from('id\npump-1\npump-2\n');
    await page
      .getByLabel('Rows', { exact: true })
      .setInputFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer });
    await press(page, 'Push them and hold a Round');
    await press(page, 'Judge it again');
    await see(page, 'Identical: 2 decisions');
    await audit(page);

    await page.goBack();
    await press(page, 'Show and edit the YAML');
    await editorOf(page).fill((await editorOf(page).inputValue()).replace('any: 0', 'some: 0'));
    await press(page, 'See what this draft would decide');
    await see(page, 'A dry run: nothing was sent');
  });
});
