import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Change } from '@countersign/workflows/protocol/gate';
import type { Pack } from '@countersign/workflows/protocol/pack';
import { digestOf } from '../ledger/digest';
import type { Inspect } from '../packs/mcp/inspections';
import type { Caller } from '../people/actor';
import { isHeld } from './is-held';

export interface Pin {
  pack: Pack;
  /** What was in force when its server was looked at. */
  before: Pack | null;
  listed: boolean;
}

/**
 * Has each pack's tools listed, checked and signed. The changes must have been validated. A server
 * runs outside the sandbox and is handed secrets, so while a rule holds a change back, none is
 * started but one that is in force already.
 */
export async function pinPacks(
  caller: Caller,
  changes: Change[],
  { dryRun, inspect }: { dryRun: boolean; inspect: Inspect },
): Promise<Pin[]> {
  const pins: Pin[] = [];
  for (const change of changes) {
    if (change.after?.kind !== 'pack') continue;
    const { pinned: _, ...pack } = change.after;
    const before = change.before?.kind === 'pack' ? change.before : null;
    const isKnown = before !== null && digestOf(before.mcp) === digestOf(pack.mcp);
    const listed = isKnown || !(await isHeld(caller, pack.project, changes));
    const previous = before?.pinned;
    const found = listed
      ? await inspect({ version: 1, pack, previous: previous?.digest ?? null, dryRun })
      : previous;
    const pinned = found?.digest === previous?.digest ? previous : found;
    pins.push({ pack: { ...pack, ...(pinned && { pinned }) }, before, listed });
  }
  return pins;
}

export function withPin(change: Change, pins: Pin[]): Change {
  if (change.kind !== 'pack') return change;
  const pin = pins.find(({ pack }) => pack.project === change.project && pack.name === change.name);
  if (!pin || digestOf({ it: pin.before }) !== digestOf({ it: change.before })) {
    const message = `Nothing was changed. Someone changed the pack "${change.name}" while its tools were being listed. Apply it again.`;
    throw new CountersignError('conflict', message);
  }
  if (!change.before) return { ...change, after: pin.pack };
  const isSame = digestOf(change.before) === digestOf(pin.pack);
  return { ...change, change: isSame ? 'unchanged' : 'updated', after: pin.pack };
}
