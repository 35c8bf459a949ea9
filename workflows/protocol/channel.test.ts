import { expect, it } from 'vitest';
import { Channel, Connection, eventsOf } from './channel';

const problems = (schema, document) =>
  schema
    .safeParse({ name: 'a', ...document })
    .error?.issues.map(({ message }) => message)
    .join() ?? '';
const connection = (fields) => problems(Connection, { kind: 'connection', ...fields });
const channel = (fields) => problems(Channel, { kind: 'channel', ...fields });
const secret = { env: 'OPS_SECRET' };
const smtp = { host: 'mail.example.com', from: 'Ops <ops@example.com>' };

it('takes a channel of exactly one medium', () => {
  const webhook = { url: 'https://hooks.example.com/ops', secret };
  expect(channel({ webhook, events: ['gate.opened'] })).toBe('');
  expect(channel({})).toContain('exactly one');
  expect(channel({ webhook, email: {} })).toContain('exactly one');
  expect(channel({ webhook: { ...webhook, secret: 'whsec_abc' } })).toContain('never the value');
});

it('tells programs of every decision by default, and not people', () => {
  const events = (fields) => eventsOf(Channel.parse({ kind: 'channel', name: 'a', ...fields }));
  expect(events({ webhook: { url: 'https://example.com', secret } })).toContain('gate.decided');
  expect(events({ email: {} })).not.toContain('gate.decided');
});

it('takes a connection of exactly one sort, whose token is never sent in the clear', () => {
  expect(connection({ github: { token: secret } })).toBe('');
  expect(connection({ setupEnv: { NPM_TOKEN: secret } })).toBe('');
  expect(connection({ setupEnv: { NPM_TOKEN: 'npm_abc' } })).toContain('never the value');
  expect(connection({ github: { token: secret }, smtp })).toContain('exactly one');
  const at = (url) => connection({ git: { url, token: secret } });
  expect(at('http://127.0.0.1:9000/acme')).toBe('');
  expect(at('http://git.example.com/acme')).toContain('unencrypted');
  expect(at('https://me:word@git.example.com')).toContain('no user');
  expect(at('git.example.com')).toContain('https address');
});

it('refuses a second header in an address, and a password in the clear', () => {
  expect(connection({ smtp })).toBe('');
  expect(connection({ smtp: { ...smtp, from: 'a@b.c\r\nBcc: e@f.g' } })).toContain('one address');
  expect(channel({ email: { to: ['a@b.c, e@f.g'] } })).toContain('one email address');
  expect(connection({ smtp: { ...smtp, user: 'u', password: secret, tls: 'none' } })).toContain(
    'unencrypted',
  );
});

it('lets no other server stand in for Slack, but on loopback', () => {
  const at = (url) => connection({ slack: { botToken: secret, url } });
  expect(at('http://127.0.0.1:9000/api/')).toBe('');
  expect(at('https://slack.com.example.com/api/')).toContain('loopback');
  expect(at('http://slack.com/api/')).toContain('loopback');
});
