import { expect, test } from 'vitest';
import { outerProxyFor } from '../outer-proxy';
import { inwardAddress } from './addresses';
import { isListed, parseEndpoint } from './hosts';

// These rules are pure: nothing here looks up a name or makes a connection.

test.each([
  ['a.example', 'a.example:443', true],
  ['a.example', 'A.Example.:80', true],
  ['a.example', 'a.example:22', false],
  ['a.example', 'b.a.example:443', false],
  ['a.example:8080', 'a.example:8080', true],
  ['a.example:8080', 'a.example:443', false],
  ['*.a.example', 'c.b.a.example:443', true],
  ['*.a.example', 'a.example:443', false],
  ['*.a.example', 'nota.example:443', false],
  ['*', 'a.example:443', false],
  ['[::1]:81', '[0:0::1]:81', true],
])('listing %s, %s is allowed: %s', (entry, target, allowed) => {
  expect(isListed([entry], parseEndpoint(target))).toBe(allowed);
});

test.each(['a.example@b.example:80', 'a.example/x:80', 'a.example:0', 'a.example:70000', ''])(
  '"%s" is not a host',
  (text) => expect(parseEndpoint(text)).toBeNull(),
);

const named = { host: 'a.example', port: 443 };

test.each([
  ...['127.0.0.1', '127.8.8.8', '0.0.0.0', '::', '::1', '::ffff:127.0.0.1', 'fe80::1'],
  ...['169.254.169.254', '64:ff9b::a9fe:a9fe', 'fd00:ec2::254', '100.100.100.200'],
])('a listed name may not resolve to %s', (address) => {
  expect(inwardAddress(['a.example'], named, ['203.0.113.5', address])).toBe(address);
});

test('a private address is allowed, and an inward one that was listed itself', () => {
  expect(inwardAddress(['a.example'], named, ['10.1.2.3', 'fd12::1'])).toBeUndefined();
  expect(inwardAddress(['a.example', '127.0.0.1'], named, ['127.0.0.1'])).toBeUndefined();
  expect(inwardAddress(['a.example', '127.0.0.1:81'], named, ['127.0.0.1'])).toBe('127.0.0.1');
  const local = { host: 'localhost', port: 80 };
  expect(inwardAddress(['localhost'], local, ['::1', '127.0.0.1'])).toBeUndefined();
  expect(inwardAddress(['localhost'], local, ['169.254.0.9'])).toBe('169.254.0.9');
});

test("the service's own proxy is used, but for its exceptions and loopback", () => {
  const env = { HTTPS_PROXY: 'proxy.example:3128', NO_PROXY: '.inside.example, b.example:8443' };
  const proxyFor = (target) => outerProxyFor(env, parseEndpoint(target), true)?.host;
  expect(proxyFor('b.example:443')).toBe('proxy.example:3128');
  for (const direct of ['b.example:8443', 'x.inside.example:443', '127.0.0.1:443']) {
    expect(proxyFor(direct)).toBeUndefined();
  }
});
