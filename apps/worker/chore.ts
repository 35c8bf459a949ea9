import type { Log } from '@countersign/activities/service/log';

export interface Chore {
  /** Runs it now, or again as soon as the run under way has ended. */
  nudge(): void;
  /** Resolves once `signal` has aborted and the last run has ended. */
  done: Promise<void>;
}

/** Runs `work` at once and then every so often, never twice at a time, whatever it throws. */
export function startChore(
  { name, everyMs, log, signal }: { name: string; everyMs: number; log: Log; signal: AbortSignal },
  work: () => Promise<void>,
): Chore {
  let nudged = false;
  let endRest = (): void => {};
  const nudge = (): void => {
    nudged = true;
    endRest();
  };
  signal.addEventListener('abort', nudge);

  async function loop(): Promise<void> {
    while (!signal.aborted) {
      nudged = false;
      await work().catch((err) => log.warn({ err }, `${name} failed, and will be tried again`));
      if (nudged) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, everyMs);
        endRest = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }
  return { nudge, done: loop() };
}
