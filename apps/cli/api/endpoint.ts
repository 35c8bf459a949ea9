import { readFile } from 'node:fs/promises';
import { findHome, type Home } from '@countersign/activities/service/home';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { findService } from '../service/local-service';
import { readLiveState } from '../service/state';
import { storedToken } from './logins';

/** A service, who we are to it, and what to advise when it fails us. */
export interface Endpoint {
  url: string;
  token: string | null;
  ifDown: string;
  ifRefused: string;
}

export const remoteAdvice = {
  ifDown: 'Check the address, and that the service runs there.',
  ifRefused: 'Get a new sign-in link and run: countersign login LINK',
};

const localIfDown = 'See how it is with: countersign status';

export async function findEndpoint(env: NodeJS.ProcessEnv = process.env): Promise<Endpoint> {
  const home = findHome(env);
  const localUrl = (await findService(home))?.url;
  const url = env.COUNTERSIGN_URL ? serviceUrl(env.COUNTERSIGN_URL) : localUrl;
  if (url === undefined && readLiveState(home)?.phase === 'starting') {
    throw new CountersignError(
      'unavailable',
      'The service is still starting. Try again once `countersign status` says that it is ready.',
    );
  }
  if (url === undefined) {
    throw new CountersignError(
      'unavailable',
      `No Countersign service is running for ${home.root}. Start one with: countersign up\n` +
        'To use one that runs elsewhere, set COUNTERSIGN_URL.',
    );
  }
  const isLocal = localUrl !== undefined && url === serviceUrl(localUrl);
  const ifDown = isLocal ? localIfDown : `COUNTERSIGN_URL names it. ${remoteAdvice.ifDown}`;
  const given = env.COUNTERSIGN_TOKEN?.trim();
  if (given) {
    if (!/^[!-~]+$/.test(given)) {
      throw new CountersignError('invalid', 'COUNTERSIGN_TOKEN is not a token. Copy it again.');
    }
    const ifRefused = 'Correct or unset COUNTERSIGN_TOKEN. `countersign login LINK` gives a token.';
    return { url, token: given, ifDown, ifRefused };
  }
  // The owner's token opens this data folder's service, and is shown to no other.
  if (isLocal) return { url, ifDown, ...(await asOwner(home)) };
  const token = await storedToken(home, url);
  if (token !== null) return { url, token, ifDown, ifRefused: remoteAdvice.ifRefused };
  throw new CountersignError(
    'unauthenticated',
    `You are not signed in to ${url}. Set COUNTERSIGN_TOKEN, or run: countersign login LINK`,
  );
}

async function asOwner(home: Home): Promise<Pick<Endpoint, 'token' | 'ifRefused'>> {
  const token = (await readFile(home.ownerToken, 'utf8').catch(() => '')).trim();
  const advice = 'Restart the service (countersign down, then countersign up)';
  if (token) return { token, ifRefused: `It came from ${home.ownerToken}. ${advice}.` };
  throw new CountersignError(
    'unauthenticated',
    `${home.ownerToken} is missing or unreadable. ${advice}, or set COUNTERSIGN_TOKEN.`,
  );
}

function serviceUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url && ['http:', 'https:'].includes(url.protocol)) return url.origin;
  throw new CountersignError(
    'invalid',
    'COUNTERSIGN_URL is not an http or https address. Write it as https://countersign.example.com',
  );
}
