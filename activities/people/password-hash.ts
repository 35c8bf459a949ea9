import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

// A stored hash is `scrypt.1$SALT$KEY`. Other parameters take another version.
const VERSION = 'scrypt.1';
// 32 MiB a try. Three passes make up for using less memory than a server could spare for one.
const parameters = { N: 2 ** 15, r: 8, p: 3, maxmem: 64 * 2 ** 20 };
const keyBytes = 32;
const saltBytes = 16;

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(saltBytes).toString('base64url');
  return [VERSION, salt, (await derive(password, salt)).toString('base64url')].join('$');
}

/** Does the same work when there is no hash, so that its speed tells nothing about the account. */
export async function matchesHash(password: string, hash: string | null): Promise<boolean> {
  const [version, salt = '', key = ''] = hash?.split('$') ?? [];
  const derived = await derive(password, salt);
  const stored = Buffer.from(key, 'base64url');
  return version === VERSION && stored.length === keyBytes && timingSafeEqual(derived, stored);
}

function derive(password: string, salt: string): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they spell the same accented letter.
    scrypt(password.normalize('NFKC'), salt, keyBytes, parameters, (error, key) =>
      error ? reject(error) : resolve(key),
    );
  });
}
