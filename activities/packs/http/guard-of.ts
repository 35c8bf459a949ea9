import type { Goal } from '@countersign/workflows/protocol/goal';
import { connectionsOf } from '../../connections/of-goal';
import type { PackDependencies } from '../capability';
import { checkListed, endpointFor, type Guard } from './reach';

type Needs = Pick<PackDependencies, 'db' | 'env' | 'secrets'>;

/** The Goal's hosts and endpoints, with the endpoints' credentials. */
export async function guardOf({ db, env, secrets }: Needs, goal: Goal): Promise<Guard> {
  const endpoints = [];
  for (const { name, http } of await connectionsOf(db, goal)) {
    if (!http) continue;
    const headers: Record<string, string> = {};
    for (const [header, reference] of Object.entries(http.headers)) {
      const value = await secrets.resolve(reference, `The connection "${name}"`);
      // A server may quote a token without its `Bearer`.
      secrets.remember(value.replace(/^\S+ +/, ''));
      headers[header] = value;
    }
    endpoints.push({ url: http.url, headers });
  }
  return { hosts: hostsOf(goal), endpoints, env };
}

/** Throws unless the Goal lists `url`. Answers the connection whose credentials would go with it. */
export async function connectionFor(
  { db }: Pick<Needs, 'db'>,
  goal: Goal,
  url: URL,
): Promise<string | undefined> {
  const endpoints = (await connectionsOf(db, goal)).flatMap(({ name, http }) =>
    http ? [{ name, url: http.url, headers: {} }] : [],
  );
  checkListed({ hosts: hostsOf(goal), endpoints }, url);
  return endpointFor(endpoints, url)?.name;
}

function hostsOf(goal: Goal): string[] {
  return goal.submission.workspace?.network ?? [];
}
