import { isIP, type Socket } from 'node:net';
import {
  CountersignError,
  type ErrorCode,
  messageOf,
} from '@countersign/workflows/protocol/errors';
import { inwardAddress, type Resolver, resolveName } from '../../gateway/door/addresses';
import { dial, dialProxy, secure, tunnelThrough } from '../../gateway/door/dial';
import { endpointOf, entryFor, isListed } from '../../gateway/door/hosts';
import { outerProxyFor } from '../../gateway/outer-proxy';

export interface Guard {
  /** As under `workspace.network`: HOST, HOST:PORT or `*.NAME`. */
  hosts: string[];
  /** Each lists the addresses at or below its `url`. Its headers go to those and to no others. */
  endpoints?: ListedEndpoint[];
  /** The service's own, for its proxy. */
  env: NodeJS.ProcessEnv;
  resolve?: Resolver;
  /** Ends a refusal: how to allow `entry`. Left out: list it in the Goal. */
  advice?(entry: string): string;
}

export interface ListedEndpoint {
  url: string;
  headers: Record<string, string>;
}

/** `forbidden` if the guard said no, `unavailable` if the network did, and otherwise `refused`. */
export class FetchFailure extends CountersignError {
  constructor(
    code: ErrorCode,
    message: string,
    /** Whether a server may have received the request. */
    readonly sent: boolean,
  ) {
    super(code, message);
  }
}

export interface Line {
  socket: Socket;
  /** Set if the socket leads to a proxy that takes plain requests. */
  plainProxy: URL | null;
}

/** The most specific endpoint that `url` lies under. */
export function endpointFor<T extends { url: string }>(endpoints: T[], url: URL): T | undefined {
  // A server may decode these before it resolves `..`, and so climb out of the prefix.
  const climbs = /(?:^|\/|%2f|%5c)(?:\.|%2e){2}(?:$|[/;]|%2f|%5c|%3b)/i.test(url.pathname);
  const holds = ({ url: prefix }: T): boolean => {
    const { origin, pathname } = new URL(prefix);
    const folder = pathname.replace(/\/?$/, '/');
    return origin === url.origin && `${url.pathname}/`.startsWith(folder);
  };
  return climbs
    ? undefined
    : endpoints.filter(holds).sort((a, b) => b.url.length - a.url.length)[0];
}

/** Throws unless `url` may be asked for. It does not use the network. */
export function checkListed(guard: Omit<Guard, 'env'>, url: URL): void {
  if (!/^https?:$/.test(url.protocol)) {
    throw new FetchFailure(
      'refused',
      `Refused a ${url.protocol} address. Use http or https.`,
      false,
    );
  }
  if (url.username || url.password) {
    const message = `Refused an address of ${url.host} that holds a name or a password. Leave them out.`;
    throw new FetchFailure('refused', message, false);
  }
  const target = endpointOf(url);
  if (isListed(guard.hosts, target) || endpointFor(guard.endpoints ?? [], url)) return;
  const entry = entryFor(target);
  const message = `Refused a request to ${entry}, which is not listed. ${adviceOn(guard, entry)}`;
  throw new FetchFailure('forbidden', message, false);
}

/** Connects to the server of a listed `url`. Nothing has been sent to it yet. */
export async function reach(guard: Guard, url: URL): Promise<Line> {
  checkListed(guard, url);
  const target = endpointOf(url);
  const encrypted = url.protocol === 'https:';
  const proxy = outerProxyFor(guard.env, target, encrypted);
  try {
    const addresses = await addressesOf(guard, url, proxy);
    // Proxies seldom tunnel to port 80, so plain HTTP is handed to them as it is.
    if (proxy && !encrypted) return { socket: await dialProxy(proxy), plainProxy: proxy };
    const socket = await (proxy ? tunnelThrough(proxy, target) : dial(target, addresses));
    return { socket: encrypted ? await secure(socket, target) : socket, plainProxy: null };
  } catch (error) {
    if (error instanceof FetchFailure) throw error;
    const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new FetchFailure('unavailable', `Could not reach ${entryFor(target)}: ${reason}.`, false);
  }
}

async function addressesOf(guard: Guard, url: URL, proxy: URL | null): Promise<string[]> {
  const target = endpointOf(url);
  if (isIP(target.host)) return [target.host];
  // Behind a proxy, outside names often resolve only there.
  const addresses = await (guard.resolve ?? resolveName)(target.host).catch((error) =>
    proxy ? [] : Promise.reject(error),
  );
  if (addresses.length === 0 && !proxy) throw new Error('it has no address');
  const inward = inwardAddress(guard.hosts, target, addresses);
  if (inward === undefined) return addresses;
  const advice = adviceOn(guard, entryFor({ host: inward, port: target.port }));
  throw new FetchFailure(
    'forbidden',
    `Refused a request to ${entryFor(target)}: it resolves to ${inward}, an address of this machine or of its cloud. ${advice}`,
    false,
  );
}

function adviceOn({ advice }: Pick<Guard, 'advice'>, entry: string): string {
  return advice?.(entry) ?? `To allow it, list ${entry} under workspace.network in the Goal.`;
}
