import type { Connection, GitHub } from '@countersign/workflows/protocol/channel';
import type { SecretReference } from '@countersign/workflows/protocol/document';
import type { Secrets } from '../secrets/secrets';
import { canonicalRepository } from '../settings/repositories';

export interface GitLogin {
  connection: string;
  /** The value of the Authorization header. */
  authorization: string;
}

interface Offer {
  connection: string;
  prefix: string;
  user: string;
  token: SecretReference;
}

/** Where the repositories of that API lie. GitHub's own cloud has its API on a host apart. */
export function siteOf({ url }: Pick<GitHub, 'url'>): string {
  return new URL(url).origin.replace(
    /^https:\/\/api\.(github\.com|[\w-]+\.ghe\.com)$/,
    'https://$1',
  );
}

/** The login of the connection that covers the address most narrowly; `null` if none covers it. */
export async function gitLoginFor(
  secrets: Pick<Secrets, 'resolve' | 'remember'>,
  connections: Connection[],
  address: string,
): Promise<GitLogin | null> {
  // An address that git and we might read differently has no such spelling, and gets no login.
  const place = canonicalRepository(address);
  const [offer] = connections
    .flatMap(offersOf)
    .filter(({ prefix }) => place === prefix || place?.startsWith(`${prefix}/`))
    .sort((a, b) => b.prefix.length - a.prefix.length);
  if (!offer) return null;
  const { connection, user } = offer;
  const token = await secrets.resolve(offer.token, `The connection "${connection}"`);
  secrets.remember(`${user}:${token}`);
  return {
    connection,
    authorization: `Basic ${Buffer.from(`${user}:${token}`).toString('base64')}`,
  };
}

function offersOf({ name: connection, git, github }: Connection): Offer[] {
  const login = github ? { url: siteOf(github), user: 'x-access-token', token: github.token } : git;
  const prefix = login && canonicalRepository(login.url);
  return login && prefix ? [{ connection, prefix, user: login.user, token: login.token }] : [];
}

/**
 * Settings that travel in git's environment, and so are in no argument and no file. Each is for this
 * address alone, which outranks the user's own, and holds nowhere that `insteadOf` may lead.
 */
export function loginVariables(
  address: string,
  { authorization }: GitLogin,
  env: NodeJS.ProcessEnv,
): Record<string, string> {
  const settings = [
    // An empty value clears a list.
    ['credential.helper', ''],
    [`http.${address}.extraHeader`, ''],
    [`http.${address}.extraHeader`, `Authorization: ${authorization}`],
    // Git would go on sending the header to wherever the first answer led.
    [`http.${address}.followRedirects`, 'false'],
  ];
  const taken = Number(env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ['GIT_CONFIG_COUNT', `${taken + settings.length}`],
    ['GIT_ASKPASS', ''],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${taken + index}`, key],
      [`GIT_CONFIG_VALUE_${taken + index}`, value],
    ]),
  ]);
}
