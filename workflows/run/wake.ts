import { condition, defineSignal, setHandler } from '@temporalio/workflow';
import { WAKE_SIGNAL } from './names';

/** The signal carries nothing, so a forged or repeated one only makes the workflow look again. */
export interface Wake {
  /** Calls `look` now, after each signal, and when the time that it asked for has passed. */
  until<T>(look: () => Promise<{ found: T } | { againInMs: number | null }>): Promise<T>;
}

export function listenForWake(): Wake {
  let signals = 0;
  setHandler(defineSignal(WAKE_SIGNAL), () => {
    signals += 1;
  });
  return {
    async until(look) {
      for (;;) {
        // Counted before looking, or a signal that came during the look would be missed.
        const seen = signals;
        const result = await look();
        if ('found' in result) return result.found;
        const woken = (): boolean => signals > seen;
        if (result.againInMs === null) await condition(woken);
        else await condition(woken, Math.max(result.againInMs, 1));
      }
    },
  };
}
