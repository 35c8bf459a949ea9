import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Home } from '@countersign/activities/service/home';
import { Version } from '@countersign/workflows/protocol/primitives';
import { z } from 'zod';

/** The tokens that `countersign login` got, by the service's address. */
const Logins = z.object({ version: Version, tokens: z.record(z.string(), z.string()) });

export function loginsPath(home: Home): string {
  return join(home.root, 'logins.json');
}

async function readTokens(home: Home): Promise<Record<string, string>> {
  try {
    return Logins.parse(JSON.parse(await readFile(loginsPath(home), 'utf8'))).tokens;
  } catch {
    // Missing or spoiled, the cure is the same: sign in again.
    return {};
  }
}

export async function storedToken(home: Home, url: string): Promise<string | null> {
  return (await readTokens(home))[url] ?? null;
}

export async function storeToken(home: Home, url: string, token: string): Promise<void> {
  const tokens = { ...(await readTokens(home)), [url]: token };
  const draft = `${loginsPath(home)}.${process.pid}`;
  await mkdir(home.root, { recursive: true, mode: 0o700 });
  await writeFile(draft, `${JSON.stringify({ version: 1, tokens }, null, 2)}\n`, { mode: 0o600 });
  await rename(draft, loginsPath(home));
}
