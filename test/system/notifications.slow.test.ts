import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openDatabase } from '@countersign/prisma/client';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { audit, browserPath, launchBrowser, newVisitor, see } from '../browser/browser';
import { fix, type Goals, goalsOn } from '../harness/goals';
import { startMailServer } from '../harness/mail-server';
import { hostileTitle } from '../harness/notifying';
import { startService, type TestService } from '../harness/service';
import { mentionsIn, slackTokens, startSlack } from '../harness/slack';
import { until } from '../harness/until';
import { startWebhookReceiver } from '../harness/webhook-receiver';

const secrets = {
  SMTP_PASSWORD: 'planted-smtp-password',
  OPS_SECRET: 'planted webhook secret',
  SLACK_BOT_TOKEN: slackTokens.bot,
  SLACK_APP_TOKEN: slackTokens.app,
};
const ada = 'ada@example.com';

let service: TestService;
let goals: Goals;
let mail: Awaited<ReturnType<typeof startMailServer>>;
let slack: Awaited<ReturnType<typeof startSlack>>;
let hooks: Awaited<ReturnType<typeof startWebhookReceiver>>;
let invitation: string;

beforeAll(async () => {
  mail = await startMailServer({ password: secrets.SMTP_PASSWORD });
  slack = await startSlack();
  hooks = await startWebhookReceiver(new Webhook(secrets.OPS_SECRET, { format: 'raw' }));
  service = await startService({ env: { ...secrets, COUNTERSIGN_DELIVERY_RETRY_SECONDS: '0.2' } });
  goals = goalsOn(service);
  invitation = (await goals.api().user.add.mutate({ email: ada, role: 'approver' })).link;
  const smtp = { ...mail.smtp, user: 'countersign', password: { env: 'SMTP_PASSWORD' } };
  const tokens = { botToken: { env: 'SLACK_BOT_TOKEN' }, appToken: { env: 'SLACK_APP_TOKEN' } };
  await goals.api().definition.apply.mutate({
    definitions: [
      { kind: 'connection', name: 'mail', smtp },
      { kind: 'connection', name: 'slack', slack: { ...tokens, url: slack.url } },
      { kind: 'channel', name: 'people', email: { interval: '1ms' } },
      { kind: 'channel', name: 'team', slack: { channel: '#approvals', interval: '1ms' } },
      { kind: 'channel', name: 'ops', webhook: { url: hooks.url, secret: { env: 'OPS_SECRET' } } },
    ],
  });
});

afterAll(async () => {
  await service?.stop();
  await Promise.all([mail, slack, hooks].map((server) => server?.stop()));
});

const cardFor = (gateId: string) =>
  slack.messages.find(({ blocks }) => JSON.stringify(blocks).includes(gateId));
const mailAbout = (gateId: string) =>
  until('the mail', () => mail.to(ada).find(({ text }) => text.includes(gateId)));

it('takes a Goal from its notifications to a vote in Slack, and tells no secret', async () => {
  const user = slack.addUser(ada);
  hooks.answers.push(503);
  const script = `${fix}; if grep -q Again; then echo more > more.txt; fi; echo "I hold $HANDED"`;
  const agent = { env: { HANDED: { env: 'OPS_SECRET' } } };
  const { id, repository } = await goals.mend(script, { title: hostileTitle, agent });
  const first = await goals.gate(id);
  const oldCard = await until('the card', () => cardFor(first.id));
  const letter = await mailAbout(first.id);
  expect(letter.text).toContain(`Review and decide: ${first.url}\n`);
  expect(letter.text).toContain('Checks passed: answer');
  expect(letter.subject).toContain('<b>Fix</b> *it* & <!channel> @channel Bcc: eve@example.com');
  expect(mentionsIn(oldCard)).toEqual([`<@${user}>`]);

  await goals.vote(id, 'revise', 'Again');
  const second = await goals.gate(id);
  const card = await until('the newer card', () => cardFor(second.id));
  await mailAbout(second.id);
  await until(
    'all to be sent',
    async () => (await goals.api().delivery.list.query({ status: 'pending' })).length === 0,
  );
  expect(cardFor(first.id)).toMatchObject({
    buttons: [],
    text: expect.stringMatching(/^Changes asked for/),
  });

  await service.kill('worker');
  expect(await slack.press(user, oldCard, oldCard.buttons[0])).toContain('a newer one replaces it');
  expect(await goals.gate(id)).toMatchObject({ status: 'open', votes: [] });
  expect(await slack.press(user, card, card.buttons[0])).toContain('was counted');

  expect(await goals.receipt(id)).toMatchObject({ outcome: 'adopted' });
  expect(await repository.branches()).toContain(id);
  await until('the card to change', () => cardFor(second.id).text.startsWith('Approved'));
  expect(cardFor(second.id).buttons).toEqual([]);
  await until('the ending', () =>
    mail.to('owner@localhost').some(({ subject }) => subject.includes('Goal adopted')),
  );
  const ending = await until('the webhook', () =>
    hooks.events().find(({ type }) => type === 'goal.closed'),
  );
  expect(ending.data).toMatchObject({ id, outcome: 'adopted' });
  expect(hooks.events().findLast(({ type }) => type === 'gate.decided').data.votes).toMatchObject([
    { by: { email: ada } },
  ]);
  expect(mail.to(ada)).toHaveLength(2);
  // Two openings, two decisions and an ending, and one of them again after the 503.
  expect([hooks.requests.length, new Set(hooks.requests.map((one) => one.id)).size]).toEqual([
    6, 5,
  ]);

  const told = JSON.stringify([mail.mails, slack.messages, slack.whispers, hooks.requests]);
  const all = told + (await everyTable()) + (await everyLog());
  expect(all).toContain('I hold [secret]');
  expect(Object.values(secrets).filter((secret) => all.includes(secret))).toEqual([]);
});

it('shows a failed delivery at the terminal, and sends it again', async () => {
  hooks.answers.push(500);
  const test = await service.cli(['delivery', 'test', 'ops']);
  expect(test).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('answered 500') });
  const [failed] = await service.json(['delivery', 'list', '--failed', '--channel', 'ops']);
  await service.json(['delivery', 'resend', failed.id]);
  await until(
    'it to arrive',
    () => hooks.requests.filter(({ id }) => id === failed.id).length === 2,
  );
});

it.skipIf(!browserPath)(
  "leads from a mail's link through sign-in to the gate, and shows admins what failed",
  async () => {
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    mail.unknown.add('owner@localhost');
    const gate = await goals.gate((await goals.mend(fix)).id);
    const [, link] = /href="([^"]+)"/.exec((await mailAbout(gate.id)).html);
    const page = await newVisitor(browser, service.url);
    await page.goto(link);
    await see(page, 'Sign in to Countersign');
    const code = new URL(invitation).searchParams.get('code');
    const { token } = await goals.api().auth.login.mutate({ code });
    const env = { COUNTERSIGN_URL: service.url, COUNTERSIGN_TOKEN: token };
    await page.goto((await service.json(['link'], { env })).link);
    await page.waitForURL(gate.url);
    await page.getByRole('button', { name: /^Approve/ }).waitFor();
    expect(await goals.gate(gate.goal)).toMatchObject({ status: 'open', votes: [] });

    const admin = await newVisitor(browser, service.url);
    await admin.goto((await service.json(['link', '--next', '/admin/channels'])).link);
    await see(admin, 'No such mailbox');
    await admin
      .getByRole('listitem', { name: 'team' })
      .getByRole('button', { name: 'Send a test' })
      .click();
    await see(admin, 'The test was sent to #approvals');
    await audit(admin);
    mail.unknown.clear();
    await admin.getByRole('button', { name: 'Send again' }).click();
    await until('the mail', () =>
      mail.to('owner@localhost').some(({ text }) => text.includes(gate.id)),
    );
  },
);

async function everyTable(): Promise<string> {
  const db = openDatabase(service.databaseUrl);
  onTestFinished(() => db.$disconnect());
  const tables =
    await db.$queryRaw`SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`;
  const rows = [];
  for (const { tablename } of tables) {
    rows.push(await db.$queryRawUnsafe(`SELECT t::text FROM "${tablename}" t`));
  }
  const blobs = (await db.blob.findMany()).map(({ bytes }) => Buffer.from(bytes).toString());
  return JSON.stringify(rows) + blobs.join();
}

async function everyLog(): Promise<string> {
  const folder = join(service.home, 'logs');
  const logs = (await readdir(folder)).map((name) => readFile(join(folder, name), 'utf8'));
  return service.output() + (await Promise.all(logs)).join('\n');
}
