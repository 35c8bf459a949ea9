/** `host` is in lower case, with no brackets and no final dot, and an address is spelled one way. */
export interface Endpoint {
  host: string;
  port: number;
}

export function endpointOf(url: URL): Endpoint {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  return { host, port: Number(url.port || (url.protocol === 'https:' ? 443 : 80)) };
}

/** Reads HOST or HOST:PORT. */
export function parseEndpoint(text: string): { host: string; port: number | null } | null {
  const [, name, port] = /^(\[[0-9a-f:.]+\]|[^\s:/\\@?#*[\]]+)(?::(\d{1,5}))?$/i.exec(text) ?? [];
  const url = name === undefined ? null : URL.parse(`http://${name}`);
  if (!url || Number(port) === 0 || Number(port) > 65_535) return null;
  return { host: endpointOf(url).host, port: port === undefined ? null : Number(port) };
}

/** HOST allows ports 80 and 443, HOST:PORT that port, and `*.NAME` every name below NAME. */
export function isListed(hosts: string[], target: Endpoint): boolean {
  return hosts.some((entry) => {
    const wildcard = entry.startsWith('*.');
    const listed = parseEndpoint(wildcard ? entry.slice(2) : entry);
    if (!listed) return false;
    const ports = listed.port === null ? [80, 443] : [listed.port];
    const named = wildcard ? target.host.endsWith(`.${listed.host}`) : target.host === listed.host;
    return named && ports.includes(target.port);
  });
}

export function authorityOf({ host, port }: Endpoint): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** As it would be written under `workspace.network`. */
export function entryFor(target: Endpoint): string {
  return authorityOf(target).replace(/:(80|443)$/, '');
}
