import { reconsiderOpenGates } from '../gates/reconsider';
import type { Caller, Reader } from './actor';
import { asCurrent } from './admin-act';
import { recheckStreams } from './credentials';

/** A change to who holds what. Gates follow once it is committed, since they lock Goals. */
export async function changeRights<T>(
  caller: Caller,
  change: (admin: Reader) => Promise<T>,
): Promise<T> {
  const result = await asCurrent(caller, async (admin) => {
    await recheckStreams(admin.db);
    return change(admin);
  });
  await reconsiderOpenGates(caller.db);
  return result;
}
