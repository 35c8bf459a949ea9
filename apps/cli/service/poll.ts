import { setTimeout as sleep } from 'node:timers/promises';

const intervalMs = 100;

/** Asks until the answer is yes, or the time is up. Says which. */
export async function poll(
  isDone: () => boolean | Promise<boolean>,
  timeoutMs: number,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await isDone())) {
    if (performance.now() > deadline) return false;
    await sleep(intervalMs);
  }
  return true;
}
