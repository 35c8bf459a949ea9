import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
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

describe.skipIf(!browserPath)('the example, in a browser', () => {
  let service: TestService;
  let browser: Browser;

  beforeAll(async () => {
    service = await startService({ args: ['--example'] });
    browser = await launchBrowser();
  });

  afterAll(async () => {
    await browser?.close();
    await service?.stop();
  });

  async function download(page, button) {
    const started = page.waitForEvent('download');
    await page.getByRole('button', { name: button }).click();
    const file = await started;
    const path = join(service.home, file.suggestedFilename());
    await file.saveAs(path);
    return path;
  }

  test('from the printed link to a branch and a Receipt that verifies offline', async () => {
    const [{ id }] = await service.json(['gate', 'list']);
    const gate = await service.json(['gate', 'show', id]);
    const branches = async () =>
      (
        await execa('git', [
          '-C',
          gate.base.repository,
          'branch',
          '--list',
          'countersign/*',
          '--format=%(tree)',
        ])
      ).stdout;
    const [link] = /http\S+sign-in\?\S+/.exec(service.output());

    // As a mail scanner would. It must not use the link up.
    const scanned = await fetch(link);
    expect(scanned.headers.get('set-cookie')).toBeNull();

    const page = await newVisitor(browser, service.url, { viewport: phone });
    await page.goto(link);
    await page.waitForURL(`/gates/${id}`);
    const approve = page.getByRole('button', { name: gate.choices[0].label, exact: true });
    await approve.waitFor();
    const request = page.getByRole('region', { name: 'If you approve' });
    for (const text of [
      gate.headline,
      'Can be undone',
      /^failed$/,
      /^passed$/,
      /^\$0\.00 of/,
      'asks 1 approver',
      '14 days left',
    ]) {
      expect(await isInPlainSight(request.getByText(text).first()), `${text}`).toBe(true);
    }
    expect(await isInPlainSight(approve)).toBe(true);

    const diff = page.getByRole('region', { name: 'The change' });
    await see(diff.locator('del'), 'UserManager');
    await see(diff.locator('ins'), 'AccountService');
    expect(await diff.getByRole('listitem').count()).toBe(gate.artifact.files.length);
    await audit(page);
    expect(await branches()).toBe('');

    await approve.click();
    await page.getByRole('link', { name: 'See the Receipt' }).click();
    await see(page, 'Signature verified');
    expect(await branches()).toBe(gate.artifact.tree);
    const { closedAt } = await service.json(['goal', 'show', gate.goal]);
    const tokyoHour = (new Date(closedAt).getUTCHours() + 9) % 12 || 12;
    await see(page, new RegExp(`, ${tokyoHour}:\\d\\d:\\d\\d\\s[AP]M GMT\\+9`));
    await audit(page);

    const receipt = await download(page, 'Download the Receipt');
    const key = await download(page, 'Download the public key');
    const verify = () => service.cli(['receipt', 'verify', receipt, '--key', key]);
    expect((await verify()).exitCode).toBe(0);
    const text = await readFile(receipt, 'utf8');
    expect(text).toBe(`${JSON.stringify(JSON.parse(text))}\n`);
    const at = text.indexOf('"payload":') + 500;
    await writeFile(
      receipt,
      text.slice(0, at) + (text[at] === 'A' ? 'B' : 'A') + text.slice(at + 1),
    );
    expect((await verify()).exitCode).toBe(1);

    // A revert is an effect like any other: it waits at a gate, and ends in a follow-up Receipt.
    await page.getByRole('link', { name: 'Goal', exact: true }).click();
    await see(page.getByRole('list', { name: 'Stages' }), 'Signed');
    await audit(page);
    await page.getByRole('button', { name: 'Revert' }).click();
    await page.getByRole('button', { name: 'Open a gate to revert' }).click();
    await page.getByRole('link', { name: 'Go to the gate' }).click();
    await see(page, 'If you approve');
    expect(await branches()).toBe(gate.artifact.tree);
    await page.getByRole('button', { name: /^Approve and/ }).click();
    await page.getByRole('link', { name: 'See the Receipt' }).click();
    await see(page, 'follow-up Receipt 2');
    expect(await branches()).toBe('');
    await page.getByRole('link', { name: 'Receipt 1' }).click();
    await see(page.getByRole('region', { name: 'Follow-ups' }), 'Reverted');
  });
});
