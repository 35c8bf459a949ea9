import { mkdir } from 'node:fs/promises';
import type { Home } from '@countersign/activities/service/home';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { stopChild } from './child';
import { withLock } from './lock';
import { clearAfterCrash } from './postgres/cluster';
import { readHomeCluster } from './postgres/home-cluster';
import { identify, isAlive } from './processes';
import { readState, type ServiceState, statePath, urlAt, writeState } from './state';

/** This process's sole right to run a home's service. It ends with the process. */
export interface Claim {
  state(): ServiceState;
  update(change: Partial<ServiceState>): void;
  /** False once the home has been deleted, or deleted and made again. */
  isHeld(): boolean;
}

/** Takes a home for this process, and ends whatever a killed supervisor left running in it. */
export async function claimHome(home: Home, phase: ServiceState['phase']): Promise<Claim> {
  await mkdir(home.logs, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new CountersignError(
      'refused',
      `Cannot make the data folder ${home.root}: ${messageOf(error)}. ` +
        'Set COUNTERSIGN_HOME to a folder that you can write to.',
    );
  });
  let state = await withLock(statePath(home), async () => takeOver(home, phase));

  for (const leftover of state.processes.toReversed()) await stopChild(leftover.name, leftover);
  const cluster = readHomeCluster(home);
  if (cluster) await clearAfterCrash(cluster);

  const isHeld = (): boolean => readState(home)?.supervisor.pid === process.pid;
  const update = (change: Partial<ServiceState>): void => {
    state = { ...state, ...change };
    if (isHeld()) writeState(home, state);
  };
  update({ processes: [] });
  return { state: () => state, update, isHeld };
}

function takeOver(home: Home, phase: ServiceState['phase']): ServiceState {
  const last = readState(home);
  if (last && isAlive(last.supervisor)) {
    const where = last.phase === 'running' && last.port ? ` at ${urlAt(last.port)}` : '';
    throw new CountersignError(
      'conflict',
      `Countersign is already ${last.phase}${where} for ${home.root} (pid ${last.supervisor.pid}). ` +
        'Stop it with `countersign down`, or set COUNTERSIGN_HOME to run another beside it.',
    );
  }
  const supervisor = identify(process.pid);
  if (!supervisor) throw new Error('Cannot see this process in /proc or through `ps`.');
  // The old processes stay on record until they are dead, in case this one is killed too.
  const processes = (last?.processes ?? []).map((child) => ({ ...child, ready: false }));
  const state = { version: 1, supervisor, phase, port: last?.port ?? null, processes } as const;
  writeState(home, state);
  return state;
}
