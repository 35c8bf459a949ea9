import { setTimeout as sleep } from 'node:timers/promises';
import type { Fleet } from '../harness/fleet';
import { chanceOf, inTurns } from './chance';

export const WORKERS = ['worker-1', 'worker-2'];

// Longer than an activity's heartbeat timeout and a turn's lease, so that its work is given away.
const FREEZE_MS = 16_000;

export type Faults = ReturnType<typeof createFaults>;

export function createFaults(fleet: Fleet, seed: number, say: (line: string) => void) {
  const [chance, aimed] = [chanceOf(seed, 'faults'), chanceOf(seed, 'aimed')];
  const victims = inTurns([...WORKERS, 'console', 'temporal', 'postgres', 'freeze'], chance);
  const kills: Record<string, number> = {};
  const seen = new Set<string>();
  const counts = { aimed: 0, freezes: 0 };
  let thawed = Promise.resolve();
  let calmFromMs = 0;

  function kill(label: string, when = ''): void {
    if (!fleet.isReady(label)) return;
    fleet.signal(label, 'SIGKILL');
    kills[label] = (kills[label] ?? 0) + 1;
    say(`kill -9 ${label}${when}`);
  }

  async function freeze(label: string): Promise<void> {
    counts.freezes += 1;
    calmFromMs = Date.now() + FREEZE_MS + 3000;
    say(`freeze ${label}`);
    fleet.signal(label, 'SIGSTOP');
    await sleep(FREEZE_MS);
    fleet.signal(label, 'SIGCONT');
  }

  return {
    kills,
    counts,
    /** No worker is frozen, or has only just woken. */
    isCalm: () => Date.now() > calmFromMs,
    untilThawed: () => thawed,
    /** Resolves to whether it killed. */
    async strike(): Promise<boolean> {
      await sleep(500 + chance() * 3000);
      const victim = victims.next().value;
      const label = victim === 'freeze' ? WORKERS[Math.floor(chance() * WORKERS.length)] : victim;
      if (victim === 'freeze') await thawed;
      while (!fleet.isReady(label)) await sleep(100);
      if (victim === 'freeze') thawed = freeze(label);
      else kill(label);
      return victim !== 'freeze';
    },
    /** A random kill seldom falls between an effect and its record. The first call is always hit. */
    afterEffect(kind: string): void {
      const isFirstCall = kind === 'call' && !seen.has(kind);
      seen.add(kind);
      if (!isFirstCall && aimed() > 0.06) return;
      counts.aimed += 1;
      for (const worker of WORKERS) kill(worker, `, just after a ${kind}`);
    },
  };
}
