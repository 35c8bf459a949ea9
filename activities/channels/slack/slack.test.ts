import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { hostileTitle, notifying } from '@countersign/test/harness/notifying';
import { mentionsIn, slackTokens, startSlack } from '@countersign/test/harness/slack';
import { until } from '@countersign/test/harness/until';
import { expect, it, onTestFinished } from 'vitest';
import { listDeliveries } from '../list-deliveries';
import { testChannel } from '../resend';
import { createSlackSockets } from './sockets';

async function connected(channel: object = { channel: '#approvals' }) {
  const slack = await startSlack();
  onTestFinished(() => slack.stop());
  const bench = await notifying({ BOT: slackTokens.bot, APP: slackTokens.app });
  const app = { botToken: { env: 'BOT' }, appToken: { env: 'APP' }, url: slack.url };
  const connect = (more = {}) =>
    bench.apply({ kind: 'connection', name: 'slack', slack: { ...app, ...more } });
  await connect();
  await bench.apply({ kind: 'channel', name: 'team', slack: channel });
  const sockets = createSlackSockets(bench.post, () => {});
  onTestFinished(() => sockets.close());
  await sockets.follow();
  const approver = await callerWith(bench.db, 'approver');
  const ada = slack.addUser(approver.actor.person.email);
  const deliveries = () => listDeliveries(bench.admin, { offset: 0, limit: 100 });
  return { ...bench, slack, sockets, approver, ada, connect, deliveries };
}

it('keeps a title as text, and mentions only those who can decide', async () => {
  const { db, slack, ada, approver, send } = await connected();
  const { gateId, vote } = await goalAtGate(db);
  await db.gate.update({ where: { id: gateId }, data: { title: hostileTitle } });
  await send();
  const words = '&lt;b&gt;Fix&lt;/b&gt; *it* &amp; &lt;!channel&gt; @channel Bcc: eve@example.com';
  expect(slack.messages[0].text).toBe(`Decision needed: ${words}`);
  expect(slack.messages[0].blocks[0].text).toMatchObject({
    type: 'plain_text',
    text: `Decision needed: ${words}\nCount up.`,
  });
  expect(mentionsIn(slack.messages[0])).toEqual([`<@${ada}>`]);

  await vote('reject', approver);
  await send();

  expect(slack.messages).toMatchObject([{ text: `Rejected: ${words}`, buttons: [] }]);
  expect(mentionsIn(slack.messages[0], true)).toEqual([]);
});

it('takes a vote only from the right person, on the right digest, while the gate is open', async () => {
  const { db, slack, ada, approver, send } = await connected();
  const { gateId } = await goalAtGate(db);
  await send();
  const [card] = slack.messages;
  const [approve, reject] = card.buttons;
  const { email, id: userId } = approver.actor.person;
  const viewer = await callerWith(db, 'viewer');
  const disabled = await callerWith(db, 'approver');
  await db.user.update({
    where: { id: disabled.actor.person.id },
    data: { disabledAt: new Date() },
  });
  const refused = [
    [slack.addUser(email, { team_id: 'T0OTHER' }), 'Only members'],
    [slack.addUser(email, { is_stranger: true }), 'Only members'],
    [slack.addUser(email, { is_bot: true }), 'active Slack account'],
    [slack.addUser(email, { deleted: true }), 'active Slack account'],
    [slack.addUser(email, { is_email_confirmed: false }), 'no confirmed email'],
    [slack.addUser('nobody@example.com'), 'No active Countersign user'],
    [slack.addUser(disabled.actor.person.email), 'No active Countersign user'],
    [slack.addUser(viewer.actor.person.email), 'approver role'],
  ];
  for (const [user, why] of refused) expect(await slack.press(user, card, approve)).toContain(why);
  const value = approve.value.replace(/sha256:\w+/, `sha256:${'0'.repeat(64)}`);
  expect(await slack.press(ada, card, { ...approve, value })).toContain('digest');
  expect(await slack.press(ada, card, { ...approve, value: '{' })).toContain('names no gate');
  expect(await db.vote.count()).toBe(0);

  expect(await slack.press(ada, card, approve)).toContain('The gate is approved');
  expect(await slack.press(ada, card, reject)).toContain('This gate is closed');
  expect(await db.vote.findMany()).toMatchObject([{ gateId, userId, verb: 'approve' }]);
  expect(slack.messages).toHaveLength(1);
});

it('shows each vote of a quorum on the card of a change, and then the outcome', async () => {
  const { db, slack, ada, apply, send } = await connected();
  const bob = slack.addUser((await callerWith(db, 'approver')).actor.person.email);
  const rule = {
    name: 'two',
    gates: ['change'],
    effect: 'ask',
    approvers: ['role:approver'],
    quorum: 2,
  };
  await apply({ kind: 'policy', name: 'house', rules: [rule] });
  await apply({ kind: 'agent', name: 'new', adapter: 'command', command: ['true'] });
  await send();
  const [card] = slack.messages;

  expect(await slack.press(ada, card, card.buttons[0])).toContain('still waits');
  expect(await slack.press(ada, card, card.buttons[0])).toContain('still waits');
  await send();
  expect(JSON.stringify(slack.messages[0].blocks)).toContain('Votes: approver approved\\n');
  expect(slack.messages[0].buttons).toHaveLength(2);

  await slack.press(bob, card, card.buttons[0]);
  await send();
  expect(slack.messages).toMatchObject([{ text: expect.stringMatching(/^Approved/), buttons: [] }]);
  expect(await db.definition.count({ where: { kind: 'agent', name: 'new' } })).toBe(1);
});

it("does not let one project's Slack app vote in another", async () => {
  const { db, slack, send } = await connected();
  const { gateId } = await goalAtGate(db);
  await send();
  await db.gate.update({ where: { id: gateId }, data: { project: 'elsewhere' } });
  const user = slack.addUser((await callerWith(db, 'approver', '*')).actor.person.email);
  const [card] = slack.messages;
  expect(await slack.press(user, card, card.buttons[0])).toContain(
    'not connected to this Slack app',
  );
  expect(await db.vote.count()).toBe(0);
});

it("puts a burst on one card within Slack's limits, where each gate loses its own buttons", async () => {
  const { db, slack, approver, send } = await connected();
  const gates = [];
  for (let count = 0; count < 11; count++) gates.push(await goalAtGate(db));
  await send();
  expect(slack.messages).toHaveLength(1);
  expect(slack.messages[0].buttons).toHaveLength(18);
  expect(JSON.stringify(slack.messages[0].blocks)).toContain('And 2 more');

  await gates[0].vote('approve', approver);
  await send();

  expect(slack.messages[0].buttons).toHaveLength(16);
  expect(JSON.stringify(slack.messages[0].buttons)).not.toContain(gates[0].gateId);
});

it('writes directly to each person when it has no channel, and waits when Slack says so', async () => {
  const { db, slack, ada, send, later, deliveries } = await connected({});
  slack.state.rateLimited = 1;
  await goalAtGate(db);
  await send();
  expect(slack.state.calls.filter((method) => method === 'chat.postMessage')).toHaveLength(1);
  await later();
  expect(slack.messages).toMatchObject([{ channel: `D${ada}` }]);
  expect(await deliveries()).toContainEqual(
    expect.objectContaining({
      status: 'failed',
      error: expect.stringContaining('Nobody in the workspace'),
    }),
  );
});

it('connects again when Slack hangs up, and follows the definitions', async () => {
  const { slack, sockets, connect, admin, send, deliveries } = await connected();
  const first = await until('a socket', () => slack.sockets()[0]);
  first.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
  await until('a new socket', async () => {
    await sockets.follow();
    return slack.sockets().length === 1 && slack.sockets()[0] !== first;
  });

  await connect({ appToken: { env: 'BOT' } });
  await sockets.follow();
  await until('no socket', () => slack.sockets().length === 0);
  await testChannel(admin, { project: 'default', channel: 'team' });
  await send();
  expect(await deliveries()).toMatchObject([
    { status: 'failed', error: expect.stringContaining('invalid_auth') },
  ]);
});
