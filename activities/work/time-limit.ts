import { childController } from '../sandbox/child-controller';

// A longer delay overflows Node's timers, and fires at once.
const longestTimerMs = 2 ** 31 - 1;

/** Runs `work` with a signal that aborts when `signal` does, or when the time is up. */
export async function withTimeLimit<T>(
  timeoutMs: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<{ result: T; timedOut: boolean }> {
  const stop = childController(signal);
  const timer = setTimeout(() => stop.abort(), Math.min(timeoutMs, longestTimerMs));
  try {
    const result = await work(stop.signal);
    return { result, timedOut: stop.signal.aborted && !signal.aborted };
  } finally {
    clearTimeout(timer);
    stop.release();
  }
}
