const mostHosts = 10;

/** An address that is fit for a file and a shell: http or https, with no login and no query. */
export function plainUrl(text: string | undefined): string | undefined {
  if (!text || !URL.canParse(text)) return undefined;
  const { protocol, origin, pathname } = new URL(text);
  const url = origin + pathname;
  return /^https?:$/.test(protocol) && /^[\w.:/@%+-]+$/.test(url) ? url : undefined;
}

/** The distinct `HOST` or `HOST:PORT` of these addresses. */
export function hostsOf(urls: (string | undefined)[]): string[] {
  const hosts = urls.flatMap((text) => {
    const url = plainUrl(text);
    return url ? [new URL(url).host] : [];
  });
  return [...new Set(hosts)].filter((host) => !host.includes('_')).slice(0, mostHosts);
}

/** The first group of each match. */
export function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);
}

export function addHosts(what: string): string {
  return `Setup can reach only the hosts in workspace.network (or --network). Add ${what}.`;
}
