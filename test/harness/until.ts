import { setTimeout as sleep } from 'node:timers/promises';

type Falsy = false | 0 | '' | null | undefined;

/** Asks until the answer is truthy, and returns it. `description` completes "waiting for …". */
export async function until<Value>(
  description: string,
  ask: () => Value | Falsy | Promise<Value | Falsy>,
  timeoutMs = 60_000,
  firstGapMs = 50,
): Promise<Value> {
  const deadline = performance.now() + timeoutMs;
  // Each look costs the service time too, so a long wait looks less often.
  for (let gapMs = firstGapMs; performance.now() < deadline; gapMs = Math.min(gapMs * 1.5, 400)) {
    const answer = await ask();
    if (answer) return answer;
    await sleep(gapMs);
  }
  throw new Error(`Gave up after ${timeoutMs} ms waiting for ${description}.`);
}
