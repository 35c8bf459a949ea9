export interface Answer {
  status: number;
  headers: Record<string, string | number | undefined>;
  data: unknown;
}

const leastWaitMs = 1000;
const secondaryWaitMs = 60_000;

/** How long GitHub asks us to send nothing; `null` if this refusal is not for a rate limit. */
export function waitAskedBy({ status, headers, data }: Answer, nowMs: number): number | null {
  if (status !== 403 && status !== 429) return null;
  const retryAfterMs = Number(headers['retry-after']) * 1000;
  if (retryAfterMs >= 0) return Math.max(retryAfterMs, leastWaitMs);
  const resetAtMs = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0' && resetAtMs >= 0) {
    // By GitHub's own clock, since ours may be off.
    const sentAtMs = Date.parse(`${headers.date}`) || nowMs;
    return Math.max(resetAtMs - sentAtMs, leastWaitMs);
  }
  return status === 429 || /rate limit/i.test(JSON.stringify(data)) ? secondaryWaitMs : null;
}
