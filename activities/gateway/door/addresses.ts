import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { type Endpoint, isListed } from './hosts';

export type Resolver = (name: string) => Promise<string[]>;

export const resolveName: Resolver = async (name) =>
  (await lookup(name, { all: true })).map((found) => found.address);

// Private ranges are not here: a company's own registry lives in one.
const inwardRanges = new Set(['loopback', 'linkLocal', 'unspecified', 'multicast', 'broadcast']);
// Clouds' metadata services that lie outside the link-local range.
const metadataAddresses = new Set([
  '100.100.100.200',
  '168.63.129.16',
  '192.0.0.192',
  'fd00:ec2::254',
  'fd00:ec2::23',
  'fd20:ce::254',
]);

export function isLoopback(address: string): boolean {
  return isIP(address) !== 0 && ipaddr.process(address).range() === 'loopback';
}

/**
 * The first of a name's addresses that leads back into this machine or to its cloud's metadata,
 * and that nobody listed. Whoever controls a listed name controls what it resolves to.
 */
export function inwardAddress(
  hosts: string[],
  target: Endpoint,
  addresses: string[],
): string | undefined {
  return addresses.find((address) => {
    if (target.host === 'localhost' && isLoopback(address)) return false;
    if (isListed(hosts, { host: address, port: target.port })) return false;
    const reached = unwrap(address);
    return inwardRanges.has(reached.range()) || metadataAddresses.has(reached.toString());
  });
}

/** An IPv6 address may only be a way to write an IPv4 one. */
function unwrap(address: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const parsed = ipaddr.process(address);
  const translated = parsed.range() === 'rfc6052' || parsed.range() === 'rfc6145';
  return translated ? ipaddr.fromByteArray(parsed.toByteArray().slice(12)) : parsed;
}
