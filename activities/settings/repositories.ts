import { realpath } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { compileRe2 } from '../expressions/pattern';

const withScheme = /^(https?|ssh|git):\/\/([\w.-]+@)?([a-z0-9*][a-z0-9.*-]*)(:\d+)?(\/.*)?$/i;
const scpLike = /^([\w.-]+@)?([a-z0-9*][a-z0-9.*-]*):(?!:|\/\/)(.+)$/i;
const usualPorts: Record<string, string> = { https: ':443', http: ':80', ssh: ':22', git: ':9418' };

/**
 * One spelling for a repository's address or path; `null` for what git and a server might read
 * differently from us, such as `..`, an escape or a query.
 */
export function canonicalRepository(git: string): string | null {
  const local = git.startsWith('file:///') && !git.includes('%') ? git.slice(7) : git;
  if (isAbsolute(local)) return tidy(local)?.replace(/\/\.git$/, '') ?? null;
  const address = git.replace(scpLike, 'ssh://$1$2/$3');
  const [, scheme, user = '', host, port = '', path = ''] = withScheme.exec(address) ?? [];
  const tidied = /^[\w.~*/+@-]*$/.test(path) ? tidy(path.replace(/\.git\/*$/, '')) : null;
  if (!scheme || !host || tidied === null) return null;
  const protocol = scheme.toLowerCase();
  const origin = `${protocol}://${user}${host.toLowerCase()}${port === usualPorts[protocol] ? '' : port}`;
  return origin + tidied;
}

/** Whether one of the globs covers it. A local path counts as where its links lead. */
export async function isListedRepository(git: string, globs: string[]): Promise<boolean> {
  const spelt = canonicalRepository(git);
  const place =
    spelt && isAbsolute(spelt)
      ? await realpath(/* turbopackIgnore: true */ spelt).catch(() => null)
      : spelt;
  if (!place) return false;
  for (const glob of globs.map(canonicalRepository)) {
    if (glob && matches(isAbsolute(glob) ? await throughLinks(glob) : glob, place)) return true;
  }
  return false;
}

function tidy(path: string): string | null {
  const parts = path.split('/').filter((part) => part !== '' && part !== '.');
  return parts.includes('..') ? null : parts.map((part) => `/${part}`).join('');
}

async function throughLinks(glob: string): Promise<string> {
  const wild = glob.search(/\/[^/]*\*/);
  const [fixed, rest] = wild === -1 ? [glob, ''] : [glob.slice(0, wild), glob.slice(wild)];
  return join(await realpath(fixed).catch(() => fixed), rest);
}

/** In a host, a star never reaches into the user, the port or the path. */
function matches(glob: string, place: string): boolean {
  const [origin = ''] = /^\w+:\/\/[^/]*/.exec(glob) ?? [];
  const quoted = (text: string): string => text.replace(/[.+?^$(){}|[\]\\]/g, '\\$&');
  const host = quoted(origin).replace(/\*+/g, '[a-z0-9-]*');
  const path = quoted(glob.slice(origin.length)).replace(/\*+/g, (stars) =>
    stars.length > 1 ? '.*' : '[^/]*',
  );
  return compileRe2(`^${host}${path}$`).test(place);
}
