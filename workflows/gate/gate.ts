import type { GateStatus } from '../protocol/gate';
import { quickBookkeeping, takesShortcuts } from '../run/quick-bookkeeping';
import type { Run } from '../run/to-receipt';
import type { Wake } from '../run/wake';
import type { GateActivities, Matter } from './activities';

const { openGate } = quickBookkeeping<GateActivities>();
export const { readGate } = quickBookkeeping<GateActivities>();

/** Called on a wake, before the gate is read. It answers `true` if it found the gate approved. */
type Shortcut = (gateId: string) => Promise<boolean>;

/** Opens a gate and waits, holding nothing, until the database says that it is closed. */
export async function gate(
  run: Run,
  matter: Matter,
  shortcut?: Shortcut,
): Promise<{ id: string; status: GateStatus }> {
  const id = await openGate({ goalId: run.goalId, matter });
  return { id, status: await untilDecided(run.wake, id, shortcut) };
}

export function untilDecided(wake: Wake, id: string, shortcut?: Shortcut): Promise<GateStatus> {
  let hasWaited = false;
  return wake.until<GateStatus>(async () => {
    if (shortcut && hasWaited && takesShortcuts() && (await shortcut(id))) {
      return { found: 'approved' };
    }
    hasWaited = true;
    const { status, expiresInMs } = await readGate(id);
    return status === 'open' ? { againInMs: expiresInMs } : { found: status };
  });
}
