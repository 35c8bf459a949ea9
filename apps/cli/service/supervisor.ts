import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '@countersign/activities/service/home';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { type Child, type ChildName, type ChildSpec, childNames, spawnChild } from './child';
import type { Claim } from './claim';
import { type LogFile, openLogFile } from './log-file';
import type { Progress } from './progress';

export interface Supervisor {
  /** Resolves once the child is ready, and restarts it from then on. A failed first start rejects. */
  start(spec: ChildSpec): Promise<void>;
  /** Ends the children, each before those that it needs. */
  stop(): Promise<void>;
}

const firstDelayMs = 250;
const longestDelayMs = 15_000;
/** A child that lived this long is not in a crash loop. */
const steadyMs = 10_000;

export function createSupervisor(home: Home, claim: Claim, progress: Progress): Supervisor {
  const children = new Map<ChildName, Child>();
  const stopping = new AbortController();

  function tell(message: string): void {
    if (!stopping.signal.aborted) progress(message);
  }

  function record({ name, port }: ChildSpec, { identity }: Child, ready: boolean): void {
    const others = claim.state().processes.filter((other) => other.name !== name);
    const processes = [...others, ...(identity ? [{ name, ...identity, port, ready }] : [])];
    processes.sort((a, b) => childNames.indexOf(a.name) - childNames.indexOf(b.name));
    claim.update({ processes });
  }

  async function launch(spec: ChildSpec, log: LogFile): Promise<Child> {
    await spec.prepare?.();
    stopping.signal.throwIfAborted();
    const child = spawnChild(spec, log);
    children.set(spec.name, child);
    try {
      record(spec, child, false);
      await child.untilReady();
      record(spec, child, true);
      return child;
    } catch (error) {
      await child.stop();
      throw error;
    }
  }

  async function keepAlive(spec: ChildSpec, log: LogFile, first: Child): Promise<void> {
    let child: Child | null = first;
    let delayMs = firstDelayMs;
    while (!stopping.signal.aborted) {
      try {
        child ??= await launch(spec, log);
        const readyAtMs = performance.now();
        const how = await child.ended;
        if (performance.now() - readyAtMs > steadyMs) delayMs = firstDelayMs;
        tell(`The ${spec.name} process ended (${how}). Starting it again.`);
      } catch (error) {
        tell(messageOf(error));
      }
      child = null;
      await sleep(delayMs, null, { ref: false });
      delayMs = Math.min(delayMs * 2, longestDelayMs);
    }
  }

  return {
    async start(spec) {
      const log = openLogFile(join(home.logs, `${spec.name}.log`));
      void keepAlive(spec, log, await launch(spec, log));
    },
    async stop() {
      stopping.abort();
      try {
        claim.update({ phase: 'stopping' });
      } finally {
        for (const name of childNames.toReversed()) await children.get(name)?.stop();
      }
      claim.update({ processes: [] });
    },
  };
}
