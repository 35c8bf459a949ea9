import type { GateStatus } from '../protocol/gate';
import { quickBookkeeping } from '../run/quick-bookkeeping';
import type { Run } from '../run/to-receipt';
import type { Wake } from '../run/wake';
import type { GateActivities, Matter } from './activities';

const { openGate, readGate } = quickBookkeeping<GateActivities>();

/** Opens a gate and waits, holding nothing, until the database says that it is closed. */
export async function gate(run: Run, matter: Matter): Promise<{ id: string; status: GateStatus }> {
  const id = await openGate({ goalId: run.goalId, matter });
  return { id, status: await untilDecided(run.wake, id) };
}

export function untilDecided(wake: Wake, id: string): Promise<GateStatus> {
  return wake.until<GateStatus>(async () => {
    const { status, expiresInMs } = await readGate(id);
    return status === 'open' ? { againInMs: expiresInMs } : { found: status };
  });
}
