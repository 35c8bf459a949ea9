import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { goalsOn } from '../harness/goals';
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
    service = await startService({ ownServers: true, args: ['--example'] });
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
    const { id } = (await service.json(['gate', 'list'])).find(({ kind }) => kind === 'adopt');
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
    expect(await diff.getByRole('article').count()).toBe(gate.artifact.files.length);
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

  test('a person compares the Proposals, selects one, and finds the losers and the dissent in the Receipt', async () => {
    const goals = goalsOn(service);
    const [goalId] = /(?<=goal follow )\S+/.exec(service.output());
    const gate = await goals.gate(goalId);
    const { proposals, challenges } = gate.arena;
    const winner = proposals.find(({ agent }) => agent === 'alias-keeper');
    const losers = proposals.filter((proposal) => proposal !== winner);
    const against = ({ id }) => challenges.filter(({ proposal }) => proposal === id);
    expect(losers).toHaveLength(2);
    expect(against(winner)).not.toEqual([]);

    const page = await newVisitor(browser, service.url);
    const { link } = await service.json(['link', '--next', `/gates/${gate.id}`]);
    await page.goto(link);
    const region = (name) => page.getByRole('region', { name, exact: true });
    const card = ({ id }) => page.getByRole('article', { name: `Proposal ${id}` });
    const tops = new Set();
    for (const proposal of proposals) {
      await see(card(proposal), proposal.assumptions[0]);
      await see(card(proposal), proposal.trial.passed ? '2 checks passed' : /checks? failed/);
      for (const { claim } of against(proposal)) await see(card(proposal), claim);
      tops.add((await card(proposal).boundingBox()).y);
    }
    expect(tops.size, 'side by side').toBe(1);
    await card(winner).getByRole('link', { name: 'The diff of' }).click();
    await see(region(`What ${winner.id} changes`).locator('ins'), '@deprecated');

    // From here to the vote, by keyboard alone.
    await card(winner).getByRole('button', { name: 'Choose' }).press('Enter');
    await see(region(`The Contract for ${winner.id}`), 'alias-keeper is the writer');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await see(page.getByRole('alert'), 'Write your reason first');
    await audit(page);
    const reason = 'Released clients still import the old name.';
    await page.keyboard.type(reason);
    await page.keyboard.press('Tab');
    expect(await page.locator(':focus').innerText()).toBe(
      `Select ${winner.id} and sign its Contract`,
    );
    await page.keyboard.press('Enter');
    await see(region('The selection'), reason);

    const adoption = await goals.until(goalId, 'to ask for adoption', ({ gates }) =>
      gates.some(({ kind }) => kind === 'adopt'),
    );
    await page.setViewportSize(phone);
    await page.goto(`/gates/${adoption.gates[0].id}`);
    const flag = page.getByRole('link', { name: /open objection/ });
    await flag.waitFor();
    expect(await isInPlainSight(flag)).toBe(true);
    await page.getByRole('button', { name: /^Approve and/ }).click();
    await page.getByRole('link', { name: 'See the Receipt' }).click();

    await see(region('The selection'), `Proposal ${winner.id}, with alias-keeper alone`);
    await see(region('The selection'), reason);
    const lost = region('The Proposals that lost');
    for (const { assumptions } of losers) await see(lost, assumptions[0]);
    expect(await lost.getByRole('heading', { level: 3 }).allTextContents()).toEqual(
      losers.map(({ id, agent }) => `${id} ${agent}`),
    );
    for (const { claim } of against(winner)) await see(region('Open dissent'), claim);
    await audit(page);
  });
});
