import type { Home } from '@countersign/activities/service/home';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import { type Api, apiAt, unwrap } from '../api/client';
import { findEndpoint } from '../api/endpoint';
import { type Example, submitExample } from '../example/submit-example';
import { colorsFor } from '../render/colors';
import { showProgress } from './progress';

/** What `up` says once the service is ready. */
export interface Welcome {
  url: string;
  /** Signs the owner in, once. */
  link: string | null;
  example: Example | null;
}

export async function welcome(
  home: Home,
  url: string,
  wanted: { example: boolean; link: boolean },
): Promise<Welcome> {
  // As this home's owner, whatever other service COUNTERSIGN_URL and COUNTERSIGN_TOKEN name.
  const env = { ...process.env, COUNTERSIGN_URL: undefined, COUNTERSIGN_TOKEN: undefined };
  const api = apiAt(await findEndpoint(env));
  const example = wanted.example ? await runExample(api, home) : null;
  const next = example?.gateUrl ? new URL(example.gateUrl, url).pathname : undefined;
  const link = wanted.link ? (await api.auth.link.mutate({ next })).link : null;
  return { url, link, example };
}

/** The service is of use without the example, so its failure is only told. */
async function runExample(api: Api, home: Home): Promise<Example | null> {
  showProgress('Running the example Goal, which needs no model and no key');
  try {
    return await submitExample(api, home);
  } catch (error) {
    showProgress(`The example did not run: ${visibleText(messageOf(unwrap(error)))}`);
    return null;
  }
}

export function renderWelcome({ url, link, example }: Welcome): string {
  const { bold } = colorsFor(process.stdout);
  const lines = ['', `Countersign is ready at ${url}`];
  if (example?.gateUrl) lines.push('The example Goal is waiting for your approval.');
  else if (example) lines.push(`See the example with: countersign goal show ${example.goalId}`);
  if (link) lines.push('', 'Sign in with this link, which works once:', `  ${bold(link)}`);
  if (example) {
    lines.push(
      '',
      'Then choose among three Proposals in the example arena, which is starting now:',
      `  ${bold(example.arena.url)}`,
      `  or here: countersign goal follow ${example.arena.goalId}`,
    );
  }
  return [...lines, '', 'Stop with Ctrl-C, or with: countersign down'].join('\n');
}
