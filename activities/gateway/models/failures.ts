import type { Provider } from '@countersign/workflows/protocol/definitions';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { Refusal } from '../refusal';
import { causeOf } from './upstream';

/** A reply from the provider that is not a success, with the key taken out. */
export interface Failure {
  status: number;
  headers: Record<string, string>;
  text: string;
}

const longestBackoffMs = 30_000;
const shortestWaitMs = 100;
const ErrorBody = z.object({ error: z.object({ message: z.string() }) });

/** These come from something in between, which lost sight of a call that may have run on. */
export function mayHaveBilled({ status }: Failure): boolean {
  return status === 502 || status === 504 || (status >= 520 && status <= 527);
}

/** How long to wait before try number `tries + 1`; `null` if waiting cannot help. */
export function rateLimitWaitMs(failure: Failure, tries: number, nowMs: number): number | null {
  if (failure.status !== 429 && failure.status !== 529) return null;
  // OpenAI answers 429 for an account with no credit, too.
  if (failure.text.includes('insufficient_quota')) return null;
  const asked =
    failure.headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(failure.text)?.[1];
  const askedMs = /^[\d.]+$/.test(asked ?? '')
    ? Number(asked) * 1000
    : Date.parse(asked ?? '') - nowMs;
  if (!Number.isNaN(askedMs)) return Math.max(askedMs, shortestWaitMs);
  return Math.min(1000 * 2 ** (tries - 1), longestBackoffMs);
}

export function blamesOutputLimit({ status, text }: Failure): boolean {
  return (status === 400 || status === 422) && /max_?(completion|output)?_?tokens/i.test(text);
}

/** Failures that the agent gets in our words. A provider's own 401 often quotes part of the key. */
export function refusalFor(provider: Provider, { status }: Failure): Refusal | null {
  const name = `The provider "${provider.name}"`;
  if (status === 401) {
    const advice = provider.key ? 'Check the secret that its `key` refers to.' : 'Give it a `key`.';
    return new Refusal(401, `${name} refused to sign us in. ${advice}`);
  }
  if (status >= 400) return null;
  return new Refusal(
    502,
    `${name} redirected the call, which is never followed. Correct its \`url\`.`,
  );
}

export function describeFailure(provider: Provider, { status, text }: Failure): string {
  return `The provider "${provider.name}" answered ${status}: ${messageIn(text).replace(/\s+/g, ' ')}`;
}

export function unreachable(provider: Provider, error: unknown): Refusal {
  const reason = messageOf(causeOf(error)).trim();
  return new Refusal(
    502,
    `The call to the provider "${provider.name}" failed: ${reason}. Check its \`url\`, and that it is up.`,
  );
}

function messageIn(text: string): string {
  try {
    return ErrorBody.parse(JSON.parse(text)).error.message;
  } catch {
    return text;
  }
}
