import type { Home } from '@countersign/activities/service/home';
import type { ChildName } from './child';
import { isHealthy } from './health';
import { isAlive } from './processes';
import { readLiveState, urlAt } from './state';

export interface ServiceStatus {
  ready: boolean;
  /** `degraded`: it has started, but a part of it is down or does not answer. */
  state: 'ready' | 'starting' | 'degraded' | 'stopping' | 'stopped' | 'unreachable';
  url: string | null;
  /** The supervisor's. */
  pid: number | null;
  /** Those that are alive. Servers named by DATABASE_URL or TEMPORAL_ADDRESS are not among them. */
  processes: { name: ChildName; pid: number; ready: boolean }[];
}

/** Of the service that COUNTERSIGN_URL names, or else of this home's. */
export async function serviceStatus(home: Home): Promise<ServiceStatus> {
  const local = await localStatus(home);
  const url = process.env.COUNTERSIGN_URL?.replace(/\/+$/, '');
  if (!url || url === local.url) return local;
  const ready = await isHealthy(url);
  return { ready, state: ready ? 'ready' : 'unreachable', url, pid: null, processes: [] };
}

export async function localStatus(home: Home): Promise<ServiceStatus> {
  const service = readLiveState(home);
  if (!service) return { ready: false, state: 'stopped', url: null, pid: null, processes: [] };

  const alive = service.processes.filter(isAlive);
  const processes = alive.map(({ name, pid, ready }) => ({ name, pid, ready }));
  const { pid } = service.supervisor;
  if (service.phase !== 'running' || !service.port) {
    const state = service.phase === 'stopping' ? 'stopping' : 'starting';
    return { ready: false, state, url: null, pid, processes };
  }
  const url = urlAt(service.port);
  const isWhole = service.processes.every((child) => child.ready && alive.includes(child));
  const ready = isWhole && (await isHealthy(url));
  return { ready, state: ready ? 'ready' : 'degraded', url, pid, processes };
}

/** One sentence, with what to do unless all is well. */
export function describeStatus({ state, url }: ServiceStatus, home: Home): string {
  switch (state) {
    case 'ready':
      return `Countersign is ready at ${url}`;
    case 'starting':
    case 'stopping':
      return `Countersign is ${state}. Ask again in a moment.`;
    case 'degraded':
      return `Countersign runs at ${url}, but a part of it is down. See the logs in ${home.logs}.`;
    case 'stopped':
      return `Countersign is not running for ${home.root}. Start it with: countersign up`;
    case 'unreachable':
      return `No ready service answers at ${url}. Check COUNTERSIGN_URL, and that it runs there.`;
  }
}
