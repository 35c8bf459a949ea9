import { callerWith, goalAtGate } from '@countersign/test/harness/goal-at-gate';
import { startMailServer } from '@countersign/test/harness/mail-server';
import { hostileTitle, notifying } from '@countersign/test/harness/notifying';
import { expect, it, onTestFinished } from 'vitest';
import { announce } from '../announce';
import { listDeliveries } from '../list-deliveries';
import { resendDeliveries, testChannel } from '../resend';
import { tlsOf } from './smtp';

const password = 'planted-mail-password';

async function mailing({ smtp = {}, email = {}, server: options = {} } = {}) {
  const server = await startMailServer({ password, ...options });
  onTestFinished(() => server.stop());
  const bench = await notifying({ RIGHT: password, WRONG: 'planted-wrong-password' });
  const login = { user: 'countersign', password: { env: 'RIGHT' } };
  await bench.apply(
    { kind: 'connection', name: 'mail', smtp: { ...server.smtp, ...login, ...smtp } },
    { kind: 'channel', name: 'people', email },
  );
  const approver = await callerWith(bench.db, 'approver');
  const deliveries = (filter = {}) =>
    listDeliveries(bench.admin, { offset: 0, limit: 100, ...filter });
  return {
    ...bench,
    server,
    approver,
    deliveries,
    inbox: () => server.to(approver.actor.person.email),
  };
}

it('writes to those who can decide, and keeps a title as text', async () => {
  const { db, server, inbox, send, apply } = await mailing();
  await apply({ kind: 'settings', publicUrl: 'https://countersign.example.com/' });
  const others = [await callerWith(db, 'viewer'), await callerWith(db, 'approver', 'elsewhere')];
  const { gateId } = await goalAtGate(db);
  await db.gate.update({
    where: { id: gateId },
    data: { title: `${hostileTitle} =?utf-8?q?=0A?=` },
  });
  await send();

  const [mail, second] = inbox();
  expect(second).toBeUndefined();
  expect(mail.subject).toBe(
    '[Countersign] Decision needed: <b>Fix</b> *it* & <!channel> @channel Bcc: eve@example.com = ?utf-8?q?=0A?=',
  );
  expect(mail.headers.has('bcc')).toBe(false);
  expect(mail.recipients).toHaveLength(1);
  expect(mail.html).toContain('&lt;b&gt;Fix&lt;/b&gt; *it* &amp; &lt;!channel&gt;');
  expect(mail.text).toContain('Count up.');
  expect(mail.text).toContain(`https://countersign.example.com/gates/${gateId}\n`);
  expect(others.flatMap(({ actor }) => server.to(actor.person.email))).toEqual([]);
});

it('sends the first at once and a burst as one, without what was decided meanwhile', async () => {
  const { db, inbox, send, later, approver, deliveries } = await mailing();
  await goalAtGate(db);
  await send();
  const burst = [await goalAtGate(db), await goalAtGate(db), await goalAtGate(db)];
  await send();
  expect(inbox()).toHaveLength(1);

  await burst[0].vote('approve', approver);
  await later();

  expect(
    inbox()
      .map(({ subject }) => subject)
      .slice(1),
  ).toEqual(['[Countersign] 2 gates need a decision']);
  expect(burst.map(({ gateId }) => inbox()[1].text.includes(gateId))).toEqual([false, true, true]);
  expect(await deliveries({ status: 'skipped' })).toContainEqual(
    expect.objectContaining({ reason: 'The gate was approved before its turn.' }),
  );
});

it('sends nothing twice, with several workers and a notice announced again', async () => {
  const { db, inbox, send, later } = await mailing();
  const { gateId } = await goalAtGate(db);
  await announce(db, { type: 'gate.opened', project: 'default', gateId });
  await Promise.all([send(), send(), send(), send()]);
  await later();
  expect(inbox()).toHaveLength(1);
});

it('does not write to someone who was disabled while the mail waited', async () => {
  const { db, inbox, send, later, approver } = await mailing();
  await goalAtGate(db);
  await send();
  await goalAtGate(db);
  await send();
  await db.user.update({
    where: { id: approver.actor.person.id },
    data: { disabledAt: new Date() },
  });
  await later();
  expect(inbox()).toHaveLength(1);
});

it("tells admins of the organization's notices, and no channel of another project's", async () => {
  const { db, server, admin, send } = await mailing();
  const notice = { type: 'service.paused', path: '/admin/budgets' } as const;
  await announce(db, { ...notice, project: 'elsewhere', text: 'Elsewhere is paused.' });
  expect(await db.announcement.count()).toBe(0);
  await announce(db, { ...notice, project: '*', text: 'Everything is paused.' });
  await send();
  expect(server.mails.map(({ recipients, subject }) => [recipients, subject])).toEqual([
    [[admin.actor.person.email], '[Countersign] Paused: Everything is paused.'],
  ]);
});

it('tells the admins of a gate that too few people can approve', async () => {
  const { db, server, admin, apply, send } = await mailing();
  const rule = { name: 'legal', gates: ['adopt'], effect: 'ask', approvers: ['group:lawyers'] };
  await apply({ kind: 'policy', name: 'house', rules: [rule] });
  await goalAtGate(db);
  await send();
  expect(server.to(admin.actor.person.email)).toMatchObject([
    { subject: '[Countersign] Too few people can approve: Count' },
  ]);
});

it('gives up at once on an unknown mailbox, and sends again when an admin asks', async () => {
  const to = 'ops@example.com';
  const { db, server, admin, approver, send, deliveries } = await mailing({ email: { to: [to] } });
  server.unknown.add(to);
  await goalAtGate(db);
  await send();
  const [failed] = await deliveries({ failing: true });
  expect(failed).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('No such mailbox'),
  });

  server.unknown.clear();
  await expect(resendDeliveries(approver, { id: failed.id })).rejects.toThrow('admin role');
  const stranger = await callerWith(db, 'admin', 'elsewhere');
  await expect(resendDeliveries(stranger, { id: failed.id })).rejects.toThrow('no delivery');
  await resendDeliveries(admin, { id: failed.id });
  await send();
  expect(server.to(to)).toHaveLength(1);
  expect(await deliveries()).toMatchObject([{ status: 'sent', error: null }]);
});

it.each([
  [
    'a wrong password, which it does not keep',
    { password: { env: 'WRONG' } },
    {},
    'Wrong password: [secret]',
  ],
  ['a missing secret', { password: { env: 'UNSET' } }, {}, 'needs UNSET'],
  ['a server with no STARTTLS', { tls: 'starttls' }, {}, 'STARTTLS'],
  ['a certificate that it cannot trust', { tls: 'starttls' }, { offerTls: true }, 'certificate'],
])('reports %s', async (_name, smtp, options, error) => {
  const { server, admin, send, deliveries } = await mailing({ smtp, server: options });
  await testChannel(admin, { project: 'default', channel: 'people' });
  await send();
  expect(await deliveries()).toMatchObject([
    { status: 'failed', error: expect.stringContaining(error) },
  ]);
  expect(server.mails).toEqual([]);
});

it('asks for TLS everywhere but on loopback', () => {
  const at = (host: string, port: number) => tlsOf({ host, port, from: 'a@example.com' });
  expect([at('mail.example.com', 25), at('mail.example.com', 465), at('127.0.0.1', 25)]).toEqual([
    'starttls',
    'implicit',
    'none',
  ]);
});
