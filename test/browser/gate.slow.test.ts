import { fileURLToPath } from 'node:url';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { say } from '../harness/arena-agents';
import { addColleague, type Colleague } from '../harness/colleague';
import { check, fix, type Goals, goalsOn } from '../harness/goals';
import { startMailServer } from '../harness/mail-server';
import { startService, type TestService } from '../harness/service';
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

const long = (start: string) =>
  `${start} ${'and then the rest of a title that goes on '.repeat(4)}`.trim();

const rules = [
  {
    name: 'two',
    gates: ['adopt'],
    when: 'goal.title.startsWith("Twice")',
    effect: 'ask',
    quorum: 2,
  },
  { name: 'first', gates: ['submit'], when: 'goal.title.startsWith("Start")', effect: 'ask' },
  { name: 'budgets', gates: ['change'], when: '"budget" in change.kinds', effect: 'ask' },
];

describe.skipIf(!browserPath)('a gate', { timeout: 400_000 }, () => {
  let service: TestService;
  let browser: Browser;
  let goals: Goals;
  let mail: Awaited<ReturnType<typeof startMailServer>>;
  let ana: Colleague;
  let ben: Colleague;

  beforeAll(async () => {
    [service, browser, mail] = await Promise.all([
      startService(),
      launchBrowser(),
      startMailServer(),
    ]);
    goals = goalsOn(service);
    [ana, ben] = [await addColleague(service, 'ana'), await addColleague(service, 'ben')];
    const command = ['node', fileURLToPath(new URL('agent.mjs', import.meta.url))];
    const definitions = [
      { kind: 'agent', name: 'scribe', adapter: 'command', command },
      { kind: 'connection', name: 'mail', smtp: mail.smtp },
      { kind: 'policy', name: 'house', rules },
    ];
    await goals.api().definition.apply.mutate({ definitions });
  });

  afterAll(async () => {
    await browser?.close();
    await Promise.all([service?.stop(), mail?.stop()]);
  });

  async function visit(person, path: string, options = {}) {
    const page = await newVisitor(browser, service.url, options);
    await page.goto(await person.linkTo(path));
    await page.waitForURL(path);
    return page;
  }

  const mended = async (script: string, goal) => goals.gate((await goals.mend(script, goal)).id);
  const written = async (script: string, goal) =>
    goals.gate(await goals.submit({ agent: await goals.agent(script), ...goal }));
  const cost = /^\$0\.00 of \$/;
  const mailing = (to: string) => ({
    capability: 'email.send',
    with: { to: [to], file: 'src/answer.txt' },
  });

  const kinds = {
    'an adoption with warnings': {
      open: () =>
        mended(`${fix}; echo true >> check.sh`, {
          title: long('Mend'),
          done: { checks: [1, 2, 3, 4].map((n) => ({ ...check, name: `answer ${n}` })) },
        }),
      shows: [
        /^Creates the branch/,
        'Can be undone',
        'answer 4',
        /^passed$/,
        cost,
        'It edits tests',
      ],
    },
    'an adoption of four steps': {
      open: () =>
        mended(fix, {
          title: long('Publish'),
          connections: ['mail'],
          adopt: [
            { capability: 'git.branch' },
            ...['a', 'b', 'c'].map((to) => mailing(`${to}@example.com`)),
          ],
        }),
      shows: [
        /^Creates the branch/,
        'Can be undone',
        'Cannot be undone',
        '2 cannot be undone',
        /^passed$/,
        cost,
      ],
    },
    'an adoption with no checks': {
      open: () => written('echo Done > note.md', { title: long('Write') }),
      shows: [/be undone$/, /^None$/, cost, 'Unverified: this Goal has no checks'],
    },
    'an agent’s action': {
      open: async () =>
        goals.gate(
          await goals.submit({
            title: long('Mail'),
            agent: 'scribe',
            connections: ['mail'],
            capabilities: ['email.send'],
          }),
        ),
      shows: [/^Sends a mail to ana@example.com/, 'Cannot be undone', cost],
    },
    'a question': {
      open: () => written(say({ question: 'Which greeting?' }), { title: long('Ask') }),
      shows: ['Which greeting?', 'cannot be taken back', cost],
    },
    'a budget': {
      open: () => mended('echo 40 > src/answer.txt', { title: long('Try'), budget: { turns: 1 } }),
      shows: [/^Raise the budget/, 'cannot be taken back', cost, /^On the work so far/],
    },
    'a submission': {
      open: () => written(':', { title: long('Start') }),
      shows: [/^Start the Goal/, 'can be cancelled', cost],
    },
    'a change': {
      async open() {
        const budget = {
          kind: 'budget',
          name: 'monthly',
          scope: 'project:default',
          period: 'month',
          usd: 9,
        };
        await goals.api().definition.apply.mutate({ definitions: [budget] });
        const [{ id }] = await goals.api().gate.list.query({ kind: 'change' });
        return goals.api().gate.show.query({ id });
      },
      shows: [/^Create the budget "monthly"/, 'Can be undone'],
    },
  };

  test.for(Object.keys(kinds))(
    'holds all that matters on a phone’s first screen: %s',
    async (kind) => {
      const gate = await kinds[kind].open();
      const page = await visit(ana, `/gates/${gate.id}`, { viewport: phone });
      const button = page.getByRole('button', { name: gate.choices[0].label, disabled: false });
      await button.waitFor();
      const request = page.locator('[aria-labelledby=request]');
      for (const text of [...kinds[kind].shows, /days left$/]) {
        const part = request.getByText(text).filter({ visible: true }).first();
        expect(await isInPlainSight(part), `${text}`).toBe(true);
      }
      expect(await isInPlainSight(button)).toBe(true);
      await audit(page);
    },
  );

  test('is found by the Inbox’s filters, which the address keeps and "next" keeps to', async () => {
    const asking = say({ question: 'Which one?' });
    const first = await written(asking, { title: 'Sorted one' });
    await written('echo Done > note.md', { title: 'Sorted between' });
    await written(asking, { title: 'Sorted two' });
    const page = await visit(ana, '/?project=elsewhere');
    await see(page, 'Nothing matches');
    await page.getByRole('combobox', { name: 'Project' }).selectOption('default');
    await page.getByRole('combobox', { name: 'Kind' }).selectOption('Question');
    await page.getByRole('searchbox', { name: 'Search gates' }).fill('sorted');
    await page.waitForURL('/?project=default&kind=question&search=sorted');
    await page.reload();
    await see(page, '2 gates to decide');
    await page.getByRole('link', { name: first.title }).click();
    await see(page, '1 of 2');
    await page.getByRole('button', { name: 'Next gate' }).click();
    await page.getByRole('heading', { level: 1, name: 'Sorted two' }).waitFor();
    await page.keyboard.press('u');
    await see(page, '2 gates to decide');
  });

  test('shows two people each other’s vote, with no reload', async () => {
    const gate = await written('echo Done > note.md', { title: 'Twice signed' });
    const anas = await visit(ana, `/gates/${gate.id}`, { viewport: phone });
    const bens = await visit(ben, `/gates/${gate.id}`, { viewport: desktop });
    await bens.getByRole('textbox').fill('Half a thought');
    await see(anas, '0 of 2 signed');
    const loads = [];
    for (const page of [anas, bens]) page.on('load', () => loads.push(page.url()));

    await anas.getByRole('button', { name: /^Approve and/ }).click();
    await see(anas, 'Your vote is counted. The gate needs 1 more vote');
    await see(bens.getByRole('region', { name: 'Votes' }), 'ana approved');
    await see(bens, '1 of 2 signed');
    await audit(anas);
    await bens.getByRole('button', { name: /^Approve and/ }).click();
    await see(anas.getByRole('region', { name: 'Votes' }), 'Half a thought');
    await see(anas, 'See the Receipt');
    expect(loads).toEqual([]);
  });

  test('catches up, as the Inbox does, with a vote that it missed while the console restarted', async () => {
    const gate = await written('echo Done > note.md', { title: 'Twice over a restart' });
    const outage = { expectedErrors: /net::ERR_/ };
    const atGate = await visit(ana, `/gates/${gate.id}`, outage);
    const atInbox = await visit(ben, '/?search=restart', outage);
    await see(atGate, '0 of 2 signed');
    await see(atInbox, '1 gate to decide');
    const pages = [atGate, atInbox];

    // Held back, so that the vote surely comes before they are connected again.
    for (const page of pages) await page.route('/api/events', (route) => route.abort());
    await service.kill('console');
    for (const page of pages) await see(page, 'Reconnecting');
    await goals.until(gate.goal, 'to be served again', () => true);
    await ben.api.gate.vote.mutate({ id: gate.id, digest: gate.digest, verb: 'approve' });
    for (const page of pages) await page.unroute('/api/events');

    await see(atGate, '1 of 2 signed');
    await see(atInbox, 'Nothing matches');
    for (const page of pages) await page.getByText('Reconnecting').waitFor({ state: 'detached' });
  });
});
