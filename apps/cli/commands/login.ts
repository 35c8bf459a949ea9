import { findHome } from '@countersign/activities/service/home';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { apiAt } from '../api/client';
import { remoteAdvice } from '../api/endpoint';
import { loginsPath, storeToken } from '../api/logins';
import { note, print } from '../output';
import { findService } from '../service/local-service';

export function register(program: Command): void {
  program
    .command('login')
    .description('trade a one-time sign-in link for a token, and keep it')
    .argument('<link>')
    .action(async (link: string, _options: unknown, command: Command) => {
      const { url, code } = readLink(link);
      const { token } = await apiAt({ url, token: null, ...remoteAdvice }).auth.login.mutate({
        code,
      });
      const home = findHome();
      // Printed first: the link is spent, and a full disk must not cost the token too.
      print(command, { token, url }, () => visibleLine(token));
      await storeToken(home, url, token).then(
        () => note(`Signed in. The token is kept in ${loginsPath(home)}.`),
        () => note(`Signed in, but ${loginsPath(home)} cannot be written. Set COUNTERSIGN_TOKEN.`),
      );
      note(
        (await findService(home))?.url === url
          ? "With this data folder you act as the service's owner. To act as this person, set COUNTERSIGN_TOKEN to the token."
          : `To use this service: export COUNTERSIGN_URL=${url}`,
      );
    });
}

function readLink(link: string): { url: string; code: string } {
  const url = URL.canParse(link.trim()) ? new URL(link.trim()) : null;
  const code = url?.searchParams.get('code') ?? new URLSearchParams(url?.hash.slice(1)).get('code');
  if (url && code && ['http:', 'https:'].includes(url.protocol)) return { url: url.origin, code };
  throw new CountersignError(
    'invalid',
    'That is not a sign-in link. Give the whole link, in quotes; `countersign link` makes one.',
  );
}
