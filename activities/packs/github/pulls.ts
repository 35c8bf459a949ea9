import { z } from 'zod';
import type { Place } from './locate';
import type { Call } from './send';

export const Pull = z.object({
  number: z.int(),
  html_url: z.url({ protocol: /^https?$/ }),
  state: z.enum(['open', 'closed']),
  title: z.string(),
  body: z.string().nullish(),
  head: z.object({ ref: z.string(), sha: z.string().default('') }),
  base: z.object({ ref: z.string() }),
  closed_at: z.string().nullish(),
  merged_at: z.string().nullish(),
  merge_commit_sha: z.string().nullish(),
  // These two are in no list.
  merged: z.boolean().optional(),
  merged_by: z.object({ login: z.string() }).nullish(),
});
export type Pull = z.infer<typeof Pull>;

export function isMerged(pull: Pull): boolean {
  return pull.merged ?? Boolean(pull.merged_at);
}

/** The newest pull request from that branch that fits. */
export async function findPull(
  { client, name, parameters }: Place,
  { branch, state }: { branch: string; state: 'open' | 'all' },
  fits: (pull: Pull) => boolean = () => true,
): Promise<Pull | null> {
  const call = {
    doing: `list the pull requests of ${name}`,
    route: 'GET /repos/{owner}/{repo}/pulls',
    parameters: { ...parameters, head: `${parameters.owner}:${branch}`, state },
  };
  for await (const pull of client.each(call, Pull)) {
    if (pull.head.ref === branch && fits(pull)) return pull;
  }
  return null;
}

export function pullCall({ name, parameters }: Place, number: number): Call {
  return {
    doing: `show the pull request ${name}#${number}`,
    route: 'GET /repos/{owner}/{repo}/pulls/{pull_number}',
    parameters: { ...parameters, pull_number: number },
  };
}

export function createPull(
  { client, name, parameters }: Place,
  fields: { head: string; base: string; title: string; body: string; draft: boolean },
): Promise<Pull> {
  const doing = `open a pull request in ${name}`;
  const route = 'POST /repos/{owner}/{repo}/pulls';
  return client.one({ doing, route, parameters: { ...parameters, ...fields } }, Pull);
}

export function updatePull(
  { client, name, parameters }: Place,
  number: number,
  fields: { title?: string; body?: string; state?: 'closed' },
): Promise<Pull> {
  const doing = `${fields.state ? 'close' : 'update'} the pull request ${name}#${number}`;
  const route = 'PATCH /repos/{owner}/{repo}/pulls/{pull_number}';
  const all = { ...parameters, pull_number: number, ...fields };
  return client.one({ doing, route, parameters: all }, Pull);
}
