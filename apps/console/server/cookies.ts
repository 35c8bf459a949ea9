import { publicUrl, service } from './service';

const suffixes = { session: '', singleSignOn: '_sso' } as const;

type Cookie = keyof typeof suffixes;

export async function cookieIn(headers: Headers, cookie: Cookie): Promise<string | undefined> {
  const prefix = `${await nameOf(cookie)}=`;
  const pairs = (headers.get('cookie') ?? '').split(/;\s*/);
  return pairs.find((pair) => pair.startsWith(prefix))?.slice(prefix.length);
}

/** The `Set-Cookie` value that sets it, or with `null` removes it. */
export async function setCookie(
  cookie: Cookie,
  value: string | null,
  lifetimeMs: number,
): Promise<string> {
  const maxAge = value === null ? 0 : lifetimeMs / 1000;
  const secure = (await publicUrl()).startsWith('https:') ? '; Secure' : '';
  return `${await nameOf(cookie)}=${value ?? ''}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${maxAge}${secure}`;
}

let installationId: string | undefined;

/** Cookies ignore the port, and two installations may run side by side on one host. */
async function nameOf(cookie: Cookie): Promise<string> {
  installationId ??= (await service().db.installation.findFirstOrThrow()).id;
  return `countersign_${installationId}${suffixes[cookie]}`;
}
