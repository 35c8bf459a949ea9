import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import type { Home } from '../service/home';
import { openBubblewrap } from './bubblewrap';
import { childController } from './child-controller';
import type { Confinement } from './confinement';
import { furnishHome } from './furnish-home';
import { describeHost, type Host } from './host';
import { isProgram } from './host-paths';
import { runCommand } from './run-command';
import type { Launch, Sandbox, Sandboxes, SandboxRequest } from './sandbox';
import { openSeatbelt } from './seatbelt';
import { programPaths } from './toolchains';
import { openUnconfined } from './unconfined';
import { sees, surveyHost } from './view';

type Availability = Awaited<ReturnType<Sandboxes['available']>>;

const trialMs = 60_000;

export function createSandboxes({ home, env }: { home: Home; env: NodeJS.ProcessEnv }): Sandboxes {
  let tried: Promise<Availability> | undefined;
  // Looked at afresh each time, so that a program installed while the service runs is found.
  const host = (): Host => describeHost(home, env);
  const available = (): Promise<Availability> => {
    tried ??= tryOut(host());
    return tried;
  };

  return {
    available,
    findProgram: async (program, mounts) => findProgram(program, mounts, host()),
    async open(request) {
      const availability = request.confined ? await available() : null;
      if (availability?.kind === 'none') {
        throw new CountersignError('unavailable', availability.problem);
      }
      return open(request, host());
    },
  };
}

function findProgram(program: string, mounts: string[], host: Host): string | null {
  if (program.includes('/') && !isAbsolute(program)) return null;
  const places = isAbsolute(program) ? [program] : host.path.map((folder) => join(folder, program));
  const view = surveyHost(host)(mounts);
  return places.find((path) => isProgram(path) && sees(view, path)) ?? null;
}

async function open(request: SandboxRequest, host: Host): Promise<Sandbox> {
  await furnishHome(request.home, host);
  const viewWith = surveyHost(host);
  const { start, release, ...facts } = await confine(request, host);
  let isClosed = false;
  const running = new Map<AbortController, Promise<unknown>>();
  return {
    ...facts,
    start(launch) {
      refuseNul(launch);
      const mounts = [...request.mounts, ...(launch.mounts ?? [])];
      const [program = ''] = launch.command;
      const installation = mounts.includes(program) ? programPaths(program, host) : [];
      const stop = childController(launch.signal);
      if (isClosed) stop.abort();
      const started = start({
        command: [...(launch.through ?? []), ...launch.command],
        env: { PATH: host.path.join(':'), HOME: facts.paths.home, ...launch.env },
        view: viewWith([...mounts, ...installation]),
        signal: stop.signal,
      });
      running.set(stop, started.exited);
      void started.exited.finally(stop.release).then(() => running.delete(stop));
      return started;
    },
    async close() {
      isClosed = true;
      for (const stop of running.keys()) stop.abort();
      await Promise.all(running.values());
      await release();
    },
  };
}

/** bubblewrap's options are parted by NUL, so one in a value would start an option of its own. */
function refuseNul({ command, env }: Launch): void {
  const variable = Object.entries(env).find((entry) => entry.join('').includes('\0'))?.[0];
  if (variable === undefined && !command.join('').includes('\0')) return;
  const what = variable === undefined ? 'The command' : `The variable ${variable}`;
  throw new CountersignError('invalid', `${what} holds a NUL character. Take it out.`);
}

function confine(request: SandboxRequest, host: Host): Promise<Confinement> {
  if (!request.confined) return openUnconfined(request, host);
  if (process.platform === 'darwin') return openSeatbelt(request, host);
  if (process.platform !== 'linux') throw new Error(`there is none for ${process.platform}`);
  const onPath = host.path.map((folder) => join(folder, 'bwrap'));
  const bwrap = (host.env.COUNTERSIGN_BWRAP ? [host.env.COUNTERSIGN_BWRAP] : onPath).find(
    isProgram,
  );
  if (!bwrap) throw new Error(`${host.env.COUNTERSIGN_BWRAP || 'bubblewrap'} is not installed`);
  return openBubblewrap(bwrap, request, host);
}

async function tryOut(host: Host): Promise<Availability> {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-'));
  try {
    const sandbox = await open(
      { confined: true, checkout: folder, home: folder, mounts: [] },
      host,
    );
    const trial = { command: ['true'], env: {}, signal: AbortSignal.timeout(trialMs) };
    const { exitCode, output } = await runCommand(sandbox, trial).finally(sandbox.close);
    if (exitCode === 0 && sandbox.kind !== 'none') return { kind: sandbox.kind };
    return unavailable(output.trim() || 'a trial command did not finish');
  } catch (error) {
    return unavailable(messageOf(error));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function unavailable(reason: string): Availability {
  return { kind: 'none', problem: `No sandbox works on this machine: ${reason}. ${mend(reason)}` };
}

function mend(reason: string): string {
  const last = 'To run an agent with no isolation, set `sandbox: none` on it.';
  if (process.platform === 'darwin') return `Start the service outside any other sandbox. ${last}`;
  if (process.platform !== 'linux') return `Run the service on Linux, WSL 2 or macOS. ${last}`;
  const first = /not installed|Unknown option/.test(reason)
    ? 'Install bubblewrap 0.5 or later (apt install bubblewrap, dnf install bubblewrap)'
    : 'Allow unprivileged user namespaces (on Ubuntu, with an AppArmor profile for bwrap; ' +
      'in a container, through its security options)';
  return `${first}, and restart the service. ${last}`;
}
