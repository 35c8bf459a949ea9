import { createHash } from 'node:crypto';
import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { canonicalJson } from '../../ledger/digest';
import type { Acknowledgement, PackDependencies, Subject } from '../capability';
import { guardOf } from './guard-of';
import { guardedFetch } from './guarded-fetch';
import { FetchFailure } from './reach';
import { readBody } from './read-body';

export type Call = {
  method: string;
  url: string;
  json?: JsonObject[string];
  text?: string;
  headers?: Record<string, string>;
  connection?: string;
};

const mostAnswerBytes = 32 * 1024;
const timeoutMs = 60_000;

export function contentOf({ json, text, headers: given }: Call): {
  headers: Headers;
  body: string | undefined;
} {
  const headers = new Headers(given);
  // A stored step has its keys in canonical order, and the preview must be what is sent.
  const body =
    json === undefined ? text : JSON.stringify(JSON.parse(canonicalJson([json]))[0], null, 2);
  if (body !== undefined && !headers.has('content-type')) {
    headers.set(
      'content-type',
      json === undefined ? 'text/plain; charset=utf-8' : 'application/json',
    );
  }
  return { headers, body };
}

/** Throws `unavailable` only if the server may have acted. */
export async function sendCall(
  call: Call,
  { goal, key }: Subject,
  dependencies: PackDependencies,
): Promise<Acknowledgement> {
  const { headers, body } = contentOf(call);
  if (key) headers.set('idempotency-key', createHash('sha256').update(key).digest('hex'));
  const send = guardedFetch(await guardOf(dependencies, goal));
  const signal = AbortSignal.timeout(timeoutMs);
  // People signed for this address, and not for one that its server names later.
  const request = { method: call.method, headers, body, signal, redirect: 'manual' } as const;
  const response = await send(call.url, request).catch((error: unknown) => {
    if (!(error instanceof FetchFailure)) throw error;
    throw error.sent
      ? new CountersignError('unavailable', `The request was sent, and ${error.message}`)
      : new CountersignError('refused', `Nothing was sent. ${error.message}`);
  });
  // The status stands even if the rest of the answer is lost.
  const answer = await readBody(response, mostAnswerBytes, dependencies.secrets).catch(() => ({
    contentType: null,
    text: '',
    cut: true,
  }));
  const { status } = response;
  const said = `${new URL(call.url).host} answered ${status}`;
  if (response.ok || status === 303) return { detail: `${said}.`, output: { status, ...answer } };
  throw failureOf(response, said, answer.text ?? '');
}

function failureOf({ status, headers }: Response, said: string, text: string): CountersignError {
  const words = text.trim() ? ` It said: “${visibleLine(text, 300)}”.` : '';
  if ([301, 307, 308].includes(status)) {
    const onward = visibleLine(headers.get('location') ?? 'another address', 300);
    return new CountersignError(
      'refused',
      `${said}, a redirect to ${onward}, which a write never follows. Plan the request again with that address.`,
    );
  }
  if ((status >= 400 && status < 500) || status === 501) {
    return new CountersignError('refused', `${said}, and so refused the request.${words}`);
  }
  return new CountersignError(
    'unavailable',
    `${said}, which does not say whether it acted.${words}`,
  );
}
