import type { Transaction } from '@countersign/prisma/client';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Name } from '@countersign/workflows/protocol/primitives';
import type { Signature } from '@countersign/workflows/protocol/trigger';
import { getObject } from '../ledger/blobs';
import { HookAddress } from './hook-request';

/** One of the ways in at an address: a Playbook's trigger or a Watch's source, by its place. */
export interface Entrance extends Signature {
  index: number;
}

/** The address that the parts of a path after `/hooks/` name. */
export function addressAt(path: string[]): HookAddress {
  const [project, kind, name, source] = path;
  const address = HookAddress.safeParse({ project, kind, name, source }).data;
  const fits = path.length === (kind === 'watch' ? 4 : 3);
  if (address && fits && path.every((part) => Name.safeParse(part).success)) return address;
  throw noSuchHook();
}

/** Never none. */
export async function findEntrances(db: Transaction, address: HookAddress): Promise<Entrance[]> {
  const { project, kind, name, source } = address;
  const where = { project_kind_name: { project, kind, name } };
  const row = await db.definition.findUnique({ where });
  const entrances = row ? entrancesOf(await getObject(db, row.digest, Definition), source) : [];
  if (entrances.length === 0) throw noSuchHook();
  return entrances;
}

function entrancesOf(definition: Definition, source: string | undefined): Entrance[] {
  if (definition.kind === 'playbook') {
    return definition.triggers.flatMap(({ webhook }, index) =>
      webhook ? { ...webhook, index } : [],
    );
  }
  if (definition.kind !== 'watch') return [];
  return definition.sources.flatMap(({ name, push }, index) =>
    name === source && typeof push === 'object' && 'verify' in push
      ? { verify: push.verify, secret: push.secret, index }
      : [],
  );
}

// The same whatever is missing, since anyone may ask.
function noSuchHook(): CountersignError {
  return new CountersignError(
    'not_found',
    'No webhook has this address. Find it with `countersign playbook show NAME` or `countersign watch show NAME`.',
  );
}
