import type { Transaction } from '@countersign/prisma/client';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Submission } from '@countersign/workflows/protocol/goal';
import { readSettings } from './read-settings';
import { isListedRepository } from './repositories';

/** A Goal cannot grant itself rights: what it reaches must have an admin's word. */
export async function requireListed(
  db: Transaction,
  { workspace, adopt = [] }: Submission,
): Promise<void> {
  const { repositories, hosts } = await readSettings(db);
  const refuse = (message: string): never => {
    throw new CountersignError('forbidden', message);
  };
  if (workspace?.git && !(await isListedRepository(workspace.git, repositories))) {
    refuse(
      `The repository ${workspace.git} is not among those that Goals may use (see: countersign get settings). ` +
        'Ask an admin to add it to `repositories` in the settings, or to submit this Goal.',
    );
  }
  const unlisted = workspace?.network.filter((host) => !hosts.some((it) => covers(it, host))) ?? [];
  if (unlisted.length > 0) {
    refuse(
      `Goals may not reach ${unlisted.join(', ')}. Take that out of \`workspace.network\`, ` +
        'or ask an admin to add it to `hosts` in the settings.',
    );
  }
  for (const step of adopt) {
    if (step.capability === 'git.apply') {
      refuse(
        "git.apply writes into a working tree on the service's machine. Use git.branch, or ask an admin to submit this Goal.",
      );
    }
    if (step.capability === 'files.export' && 'to' in step.with) {
      refuse(
        "files.export with `to` writes to any folder on the service's machine. Leave `to` out, or ask an admin to submit this Goal.",
      );
    }
  }
}

/** A port is part of the name, so `example.com` does not cover `example.com:22`. */
function covers(listed: string, wanted: string): boolean {
  const [pattern, host] = [listed.toLowerCase(), wanted.toLowerCase()];
  return pattern === host || (pattern.startsWith('*.') && host.endsWith(pattern.slice(1)));
}
