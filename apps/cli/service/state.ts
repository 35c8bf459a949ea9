import { join } from 'node:path';
import type { Home } from '@countersign/activities/service/home';
import { z } from 'zod';
import { childNames } from './child';
import { loopback } from './ports';
import { isAlive, ProcessIdentity } from './processes';
import { readRecord, writeRecord } from './record-file';

/** What a home's supervisor runs. It outlives the supervisor, so that the next can clear up. */
const ServiceState = z.object({
  version: z.literal(1),
  supervisor: ProcessIdentity,
  phase: z.enum(['starting', 'running', 'stopping']),
  /** The console's, which the next start keeps if it can. */
  port: z.int().nullable(),
  /** In the order that they were first started. */
  processes: z.array(
    ProcessIdentity.extend({
      name: z.enum(childNames),
      port: z.int().optional(),
      ready: z.boolean(),
    }),
  ),
});
export type ServiceState = z.infer<typeof ServiceState>;

export function statePath(home: Home): string {
  return join(home.root, 'service.json');
}

export function readState(home: Home): ServiceState | null {
  return readRecord(statePath(home), ServiceState);
}

export function writeState(home: Home, state: ServiceState): void {
  writeRecord(statePath(home), state);
}

/** The state, if its supervisor is alive. */
export function readLiveState(home: Home): ServiceState | null {
  const state = readState(home);
  return state && isAlive(state.supervisor) ? state : null;
}

export function urlAt(port: number): string {
  return `http://${loopback}:${port}`;
}
