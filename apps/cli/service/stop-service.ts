import type { Home } from '@countersign/activities/service/home';
import { claimHome } from './claim';
import { endProcess, isAlive } from './processes';
import { readState } from './state';

/** Longer than the supervisor gives all of its children together. */
const graceMs = 90_000;

/** Resolves once nothing of this home runs, to whether anything did. */
export async function stopService(home: Home): Promise<boolean> {
  const state = readState(home);
  if (!state) return false;
  const wasRunning = [state.supervisor, ...state.processes].some(isAlive);
  await endProcess(state.supervisor, 'SIGTERM', graceMs);
  // A supervisor that was killed has left its children, which claiming the home ends.
  if (readState(home)?.processes.length) await claimHome(home, 'stopping');
  return wasRunning;
}
