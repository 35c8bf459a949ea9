import type { ModelApi, Provider } from '@countersign/workflows/protocol/definitions';
import { chat } from '../formats/chat';
import type { Format } from '../formats/format';
import { gemini } from '../formats/gemini';
import { messages } from '../formats/messages';
import { responses } from '../formats/responses';

export interface Route {
  method: 'GET' | 'POST';
  metered: boolean;
  /** How its body is read; `null` if it has none. */
  format: Format | null;
  /** The model, where the address names it. */
  model: string | null;
  /** The provider's address for it, with `model` in place of the one that the agent named. */
  addressFor(model: string | null): URL;
}

interface KnownRoute {
  path: RegExp;
  format?: Format;
  free?: true;
}

// Whatever else a key can do (batches, files, tuning, stored replies) is not an agent's to do.
const listModels: KnownRoute = { path: /^\/models(\/\w[\w.:@-]*)?$/, free: true };
const knownRoutes: Record<ModelApi, KnownRoute[]> = {
  openai: [
    { path: /^\/chat\/completions$/, format: chat },
    { path: /^\/responses$/, format: responses },
    { path: /^\/responses\/input_tokens$/, format: responses, free: true },
    listModels,
  ],
  anthropic: [
    { path: /^\/messages$/, format: messages },
    { path: /^\/messages\/count_tokens$/, format: messages, free: true },
    listModels,
  ],
  gemini: [
    { path: /^\/models\/(?<model>\w[\w.@-]*):(generate|streamGenerate)Content$/, format: gemini },
    { path: /^\/models\/(?<model>\w[\w.@-]*):countTokens$/, format: gemini, free: true },
    { path: /^\/models(\/\w[\w.@-]*)?$/, free: true },
  ],
};

const makers: Record<ModelApi, string> = {
  openai: 'https://api.openai.com/v1',
  anthropic: 'https://api.anthropic.com',
  gemini: 'https://generativelanguage.googleapis.com',
};

// Any other could carry the turn's token onward, or hide the usage (`fields`).
const passedQuery = /^(alt=sse|beta=true|(limit|after_id|before_id|pageSize|pageToken)=.*)$/;

export function findRoute(provider: Provider, method: string | undefined, url: URL): Route | null {
  const tidy = url.pathname.replace(/\/+/g, '/').replace(/%3a/gi, ':');
  const [, version, path = ''] = /^(?:\/(v1|v1beta|v1alpha)(?=\/))*(.*?)\/?$/.exec(tidy) ?? [];
  const known = knownRoutes[provider.api].find((route) => route.path.test(path));
  const expected = known?.format ? 'POST' : 'GET';
  if (!known || method !== expected) return null;
  const named = known.path.exec(path)?.groups?.model ?? null;
  return {
    method: expected,
    metered: !known.free,
    format: known.format ?? null,
    model: named,
    addressFor(model) {
      const address = new URL(provider.url ?? makers[provider.api]);
      const id = encodeURIComponent(model?.replace(/^models\//, '') ?? '');
      const onward = named && id ? path.replace(`/${named}:`, `/${id}:`) : path;
      address.pathname = basePath(provider, address, version) + onward;
      for (const [name, value] of url.searchParams) {
        if (passedQuery.test(`${name}=${value}`)) address.searchParams.set(name, value);
      }
      return address;
    },
  };
}

/** The provider's path, ending in the API's version exactly once. */
function basePath(provider: Provider, address: URL, asked: string | undefined): string {
  const path = address.pathname.replace(/\/+$/, '');
  // Servers keep OpenAI's API under all sorts of paths. A final slash says "at the very root".
  if (provider.api === 'openai') return path || (provider.url?.endsWith('/') ? '' : '/v1');
  const [, root, version] = /^(.*?)(?:\/(v1|v1beta|v1alpha))?$/.exec(path) ?? [];
  return `${root}/${provider.api === 'anthropic' ? 'v1' : (asked ?? version ?? 'v1beta')}`;
}
