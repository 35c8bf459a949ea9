import { isAbsolute } from 'node:path';
import { isLoopbackHost } from '@countersign/workflows/protocol/channel';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { z } from 'zod';
import { siteOf } from '../../connections/git-login';
import { connectionsOf } from '../../connections/of-goal';
import { readSettings } from '../../settings/read-settings';
import { canonicalRepository, isListedRepository } from '../../settings/repositories';
import type { PackDependencies } from '../capability';
import { createClient, type GitHubClient, type Patience } from './client';

export const RepositoryName = z
  .string()
  .regex(/^[\w-]{1,100}\/(?!\.\.?$)[\w.-]{1,100}$/, 'Give OWNER/REPO')
  .describe("OWNER/REPO. Left out: the Goal's own");

/** A repository on GitHub, and the way to it. */
export interface Place {
  client: GitHubClient;
  /** OWNER/REPO. */
  name: string;
  parameters: { owner: string; repo: string };
  /** Its address for people, and with `.git` for git. */
  url: string;
}

export type Locating = Pick<PackDependencies, 'db' | 'secrets' | 'env'>;

export async function locate(
  { db, secrets, env }: Locating,
  goal: Goal,
  given: string | undefined,
  patience?: Patience,
): Promise<Place> {
  const all = (await connectionsOf(db, goal)).flatMap(({ name, github }) =>
    github ? { ...github, name, own: ownName(goal, siteOf(github)) } : [],
  );
  const github = all.find(({ own }) => own) ?? all[0];
  if (!github) {
    const message =
      'The Goal has no GitHub connection. Apply a `kind: connection` document with `github`, and name it under `connections`.';
    throw new CountersignError('refused', message);
  }
  const name = given ?? github.own;
  if (!name) {
    const message = `The Goal's workspace.git is no repository of ${siteOf(github)}. Say which is meant with \`repository: OWNER/REPO\`.`;
    throw new CountersignError('invalid', message);
  }
  const url = `${siteOf(github)}/${name}`;
  if (name.toLowerCase() !== github.own?.toLowerCase()) await requireReach(db, goal, name, url);

  const token = await secrets.resolve(github.token, `The connection "${github.name}"`);
  const client = createClient({ connection: github.name, url: github.url, token, env }, patience);
  const [owner = '', repo = ''] = name.split('/');
  return { client, name, parameters: { owner, repo }, url };
}

/** OWNER/REPO of an address on that site, or of one on this machine that ends in OWNER/REPO.git. */
function ownName({ base: { repository } }: Goal, site: string): string | null {
  const place = repository && canonicalRepository(repository);
  if (!place) return null;
  if (isAbsolute(place)) {
    return RepositoryName.safeParse(/([^/]+\/[^/]+)\.git$/.exec(place)?.[1]).data ?? null;
  }
  const { hostname, pathname } = new URL(place);
  if (hostname !== new URL(site).hostname && !isLoopbackHost(hostname)) return null;
  return RepositoryName.safeParse(pathname.split('/').slice(-2).join('/')).data ?? null;
}

/** A token often reaches far more than a Goal should. What `adopt` names was checked at submit. */
async function requireReach(
  db: Locating['db'],
  goal: Goal,
  name: string,
  url: string,
): Promise<void> {
  const adopted = goal.submission.adopt?.some(
    (step) => step.capability.startsWith('github.') && step.with.repository === name,
  );
  if (adopted || (await isListedRepository(url, (await readSettings(db)).repositories))) return;
  throw new CountersignError(
    'forbidden',
    `${url} is not the Goal's repository, nor among those that Goals may use. Ask an admin to add it to \`repositories\` in the settings.`,
  );
}
