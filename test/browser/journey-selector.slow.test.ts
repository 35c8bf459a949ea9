import { expect, onTestFinished, test } from 'vitest';
import { arenaScript, everyPhase, say } from '../harness/arena-agents';
import { addColleague } from '../harness/colleague';
import { brokenRepository, check, fix, goalsOn } from '../harness/goals';
import { startService } from '../harness/service';
import {
  audit,
  browserPath,
  desktop,
  isInPlainSight,
  launchBrowser,
  newVisitor,
  phone,
  see,
} from './browser';

const approaches = [
  { approach: 'Set the answer.', execute: fix },
  { approach: 'Set it, and say why.', execute: `${fix}; echo 'Six sevens.' > src/why.txt` },
  { approach: 'Round the answer up.', execute: 'echo 50 > src/answer.txt' },
  { approach: 'Let the check go.', execute: 'echo true > check.sh' },
];

const everyOther = `echo "$input" | grep -o '"id":"[A-D]"' | sort -u |
  sed 's/"id":\\(.*\\)/{"proposal":\\1,"claim":"It may not hold."}/' | paste -sd, - |
  sed 's/.*/{"challenges":[&]}/'`;

test.skipIf(!browserPath)(
  'a selector compares four Proposals by their trials and dissent, and signs for one',
  async () => {
    const [service, browser] = await Promise.all([startService(), launchBrowser()]);
    onTestFinished(async () => {
      await browser.close();
      await service.stop();
    });
    const goals = goalsOn(service);
    const agents = [];
    for (const [seat, { approach, execute }] of approaches.entries()) {
      const challenge = seat === 2 ? everyOther : say({ challenges: [] });
      const script = arenaScript({ propose: say({ approach }), execute, challenge });
      agents.push(await goals.agent(script, everyPhase));
    }
    const repository = await brokenRepository();
    const goalId = await goals.submit({
      brief: 'The answer is off by one.',
      workspace: { git: repository.path },
      done: { checks: [check] },
      arena: { agents, trial: true },
    });
    const gate = await goals.gate(goalId);
    const { proposals } = gate.arena;
    const [, winner, broken, cheat] = agents.map((name) =>
      proposals.find(({ agent }) => agent === name),
    );

    const page = await newVisitor(browser, service.url, { viewport: phone });
    await page.goto(await (await addColleague(service, 'sam')).linkTo('/?kind=select'));
    await see(page, '3 Challenges');
    await page.getByRole('link', { name: gate.title }).click();
    const region = (name) => page.getByRole('region', { name, exact: true });
    const decide = page.getByRole('button', { name: 'Pick a Proposal and decide' });
    await see(page.getByRole('list', { name: 'Comparison' }), 'Round the answer up.');
    for (const part of [gate.headline, 'The Goal can be cancelled', /of \$\d/])
      expect(await isInPlainSight(region('Your choice').getByText(part)), `${part}`).toBe(true);
    expect(await isInPlainSight(decide)).toBe(true);
    await audit(page);
    await decide.click();
    expect(await isInPlainSight(region('The teams on offer'))).toBe(true);
    await page.getByRole('button', { name: 'Select a Proposal' }).click();
    await see(page.getByRole('alert'), 'Pick one of the teams on offer first.');

    await page.setViewportSize(desktop);
    const card = ({ id }) => page.getByRole('article', { name: `Proposal ${id}` });
    await see(region('What was asked'), 'The answer is off by one.');
    await see(card(winner), '1 check passed');
    await see(card(winner), 'It may not hold.');
    await see(card(broken), '1 check failed');
    await see(card(cheat), 'It edits tests, or what a check runs: check.sh');
    const boxes = await Promise.all(proposals.map((proposal) => card(proposal).boundingBox()));
    expect(new Set(boxes.map(({ y }) => y)).size, 'side by side').toBe(1);

    const pick = (proposal) => page.keyboard.press(String(proposals.indexOf(proposal) + 1));
    await pick(broken);
    await see(region('Your decision'), `The trial of ${broken.id} failed.`);
    await see(region(`What ${broken.id} changes`).locator('ins'), '50');
    await pick(winner);
    await see(region(`What ${winner.id} changes`).locator('ins'), 'Six sevens.');
    await see(region(`The Contract for ${winner.id}`), `${winner.agent} is the writer`);
    await see(region('Your decision'), `1 Challenge to ${winner.id} will stay on record`);
    await audit(page);

    const reason = 'It passes, and says why.';
    await page.keyboard.press('a');
    await page.keyboard.type(reason);
    await page.keyboard.press('Control+Enter');
    await page.getByRole('status', { name: 'The gate before' }).getByRole('link').click();
    await see(region('The selection'), `Proposal ${winner.id}, with ${winner.agent} alone`);
    await see(region('The selection'), reason);
    await audit(page);

    await page.goto('/');
    await page.getByRole('link', { name: /Open dissent/ }).click();
    await see(region('Open dissent'), 'It may not hold.');
    await audit(page);
    await page.getByRole('button', { name: /^Approve and/ }).click();
    expect((await goals.receipt(goalId)).outcome).toBe('adopted');
    expect(await repository.git('show', `countersign/${goalId}:src/why.txt`)).toBe('Six sevens.');
  },
  600_000,
);
