export interface Answer {
  status: number;
  headers: Record<string, string | number | undefined>;
  data: unknown;
}

const leastWaitMs = 1000;
/** GitHub's allowances are by the hour, and a mistaken header must not silence a connection for good. */
const longestWaitMs = 3_600_000;
const secondaryWaitMs = 60_000;

/** How long GitHub asks us to send nothing; `null` if this refusal is not for a rate limit. */
export function waitAskedBy({ status, headers, data }: Answer, nowMs: number): number | null {
  if (status !== 403 && status !== 429) return null;
  const retryAfterMs = Number(headers['retry-after']) * 1000;
  if (retryAfterMs >= 0) return withinReason(retryAfterMs);
  const resetAtMs = Number(headers['x-ratelimit-reset']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0' && resetAtMs >= 0) {
    // By GitHub's own clock, since ours may be off.
    const sentAtMs = Date.parse(`${headers.date}`) || nowMs;
    return withinReason(resetAtMs - sentAtMs);
  }
  return status === 429 || /rate limit/i.test(JSON.stringify(data)) ? secondaryWaitMs : null;
}

function withinReason(waitMs: number): number {
  return Math.min(Math.max(waitMs, leastWaitMs), longestWaitMs);
}
