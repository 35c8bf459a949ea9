import { setTimeout as sleep } from 'node:timers/promises';

type Falsy = false | 0 | '' | null | undefined;

/** Asks until the answer is truthy, and returns it. `description` completes "waiting for …". */
export async function until<Value>(
  description: string,
  ask: () => Value | Falsy | Promise<Value | Falsy>,
  timeoutMs = 60_000,
): Promise<Value> {
  const deadline = performance.now() + timeoutMs;
  while (performance.now() < deadline) {
    const answer = await ask();
    if (answer) return answer;
    await sleep(100);
  }
  throw new Error(`Gave up after ${timeoutMs} ms waiting for ${description}.`);
}
