import type { Agent } from '@countersign/workflows/protocol/definitions';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { limits } from '@countersign/workflows/protocol/limits';
import { authorityOf, endpointOf } from '../../gateway/door/hosts';
import { guardedFetch } from '../../packs/http/guarded-fetch';
import type { Guard } from '../../packs/http/reach';
import type { Dependencies } from '../../service/dependencies';

export type Needs = Pick<Dependencies, 'env' | 'secrets'>;

const tryLaterStatuses = [408, 429];

export function addressOf({ name, url }: Agent): URL {
  if (!url) throw new Error(`The agent "${name}" is not remote`);
  return new URL(url);
}

/** The agent's own host and those that it lists. Its credentials go to its own origin alone. */
export async function guardOf({ env, secrets }: Needs, agent: Agent): Promise<Guard> {
  const purpose = `The agent "${agent.name}"`;
  const headers: Record<string, string> = {};
  for (const [name, reference] of Object.entries(agent.headers ?? {})) {
    const value = await secrets.resolve(reference, purpose);
    // A server may quote a token without its `Bearer`.
    secrets.remember(value.replace(/^\S+ +/, ''));
    headers[name] = value;
  }
  if (agent.token) headers.authorization = `Bearer ${await secrets.resolve(agent.token, purpose)}`;
  const url = addressOf(agent);
  return {
    hosts: [authorityOf(endpointOf(url)), ...(agent.hosts ?? [])],
    endpoints: [{ url: url.origin, headers }],
    env,
    advice: (entry) => `To allow it, list ${entry} under \`hosts\` in the agent.`,
  };
}

/** A guarded fetch whose answers are bounded, and which throws if the server turns a request away. */
export function remoteFetch(guard: Guard, signal: AbortSignal): typeof fetch {
  const guarded = guardedFetch(guard);
  return async (input, init) => {
    const url = new URL(input instanceof Request ? input.url : input);
    const response = await guarded(url, { ...init, signal: init?.signal ?? signal });
    const { status, headers } = response;
    if (response.ok) return new Response(bounded(response, url), { status, headers });
    await response.body?.cancel();
    const advice = [401, 403].includes(status) ? " Check the agent's `token` or `headers`." : '';
    throw new CountersignError(
      status >= 500 || tryLaterStatuses.includes(status) ? 'unavailable' : 'refused',
      `${url.origin}${url.pathname} answered HTTP ${status}.${advice}`,
    );
  };
}

function bounded({ body }: Response, url: URL): ReadableStream<Uint8Array> | undefined {
  let bytes = 0;
  return body?.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        bytes += chunk.length;
        if (bytes <= limits.floodBytes) return controller.enqueue(chunk);
        const message = `${url.host} sent more than ${limits.floodBytes / 2 ** 20} MB in one answer.`;
        controller.error(new CountersignError('too_large', message));
      },
    }),
  );
}
