import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import { siteOf } from '../connections/git-login';
import { connectionsOf } from '../connections/of-goal';
import { readSettings } from './read-settings';
import { isListedRepository } from './repositories';

/** A Goal cannot grant itself rights: what it reaches must have an admin's word. */
export async function requireListed(db: Transaction, submission: Submission): Promise<void> {
  const { workspace, adopt = [] } = submission;
  const { repositories, hosts } = await readSettings(db);
  const refuse = (field: string, message: string): never => {
    throw new CountersignError('forbidden', message, { field });
  };
  for (const address of await repositoriesOf(db, submission)) {
    if (await isListedRepository(address, repositories)) continue;
    refuse(
      address === workspace?.git ? 'workspace.git' : 'adopt',
      `The repository ${address} is not among those that Goals may use (see: countersign get settings). ` +
        'Ask an admin to add it to `repositories` in the settings, or to submit this Goal.',
    );
  }
  const unlisted = workspace?.network.filter((host) => !hosts.some((it) => covers(it, host))) ?? [];
  if (unlisted.length > 0) {
    refuse(
      'workspace.network',
      `Goals may not reach ${unlisted.join(', ')}. Take that out of \`workspace.network\`, ` +
        'or ask an admin to add it to `hosts` in the settings.',
    );
  }
  for (const step of adopt) {
    if (step.capability === 'git.apply') {
      refuse(
        'adopt',
        "git.apply writes into a working tree on the service's machine. Use git.branch, or ask an admin to submit this Goal.",
      );
    }
    if (step.capability === 'files.export' && 'to' in step.with) {
      refuse(
        'adopt',
        "files.export with `to` writes to any folder on the service's machine. Leave `to` out, or ask an admin to submit this Goal.",
      );
    }
  }
}

/** The Goal's own, and those that its adoption names on the sites of its GitHub connections. */
async function repositoriesOf(db: Transaction, submission: Submission): Promise<string[]> {
  const { workspace, adopt = [] } = submission;
  const connections = await connectionsOf(db, { submission });
  const sites = connections.flatMap(({ github }) => (github ? siteOf(github) : []));
  const named = adopt
    .filter((step) => step.capability.startsWith('github.') && 'repository' in step.with)
    .flatMap((step) => sites.map((site) => `${site}/${step.with.repository}`));
  return workspace?.git ? [workspace.git, ...named] : named;
}

/** A port is part of the name, so `example.com` does not cover `example.com:22`. */
function covers(listed: string, wanted: string): boolean {
  const [pattern, host] = [listed.toLowerCase(), wanted.toLowerCase()];
  return pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)));
}
