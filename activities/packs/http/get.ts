import { Descriptor } from '@countersign/workflows/protocol/capability';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import type { PackDependencies, Reader } from '../capability';
import { parseInput } from '../describe';
import { Address, answerFields, HeaderValue } from './fields';
import { guardOf } from './guard-of';
import { guardedFetch } from './guarded-fetch';
import { readBody } from './read-body';

const mostBytes = 512 * 1024;
const timeoutMs = 30_000;

// No other header is offered: some servers let one turn a GET into a write.
const Input = z.strictObject({
  url: Address,
  accept: HeaderValue.optional().describe('The Accept header, such as application/json'),
});

export const descriptor = Descriptor.parse({
  version: 1,
  id: 'http.get',
  major: 1,
  input: { ...z.toJSONSchema(Input, { io: 'input' }) },
  output: {
    ...z.toJSONSchema(z.object({ url: z.string().describe('After redirects'), ...answerFields })),
  },
  examples: [{ url: 'https://status.example.com/api/incidents', accept: 'application/json' }],
  preconditions: ['The Goal lists the address, and each address that it redirects to'],
  requires: ['hosts'],
  readOnly: true,
  destructive: false,
  external: true,
  retry: 'conditional',
  profile: {
    summary: 'Fetches a web page or an API response from a listed host, as text',
    category: 'http',
    tags: ['web', 'url', 'fetch', 'download', 'api', 'rest'],
    examples: ['Read this web page', 'Look up the order in our REST API', 'Download the JSON feed'],
  },
});

export function createHttpGet(dependencies: PackDependencies): Reader {
  const { secrets } = dependencies;
  return {
    kind: 'reader',
    descriptor,
    async read(input, { goal }, signal) {
      const { url, accept } = parseInput(descriptor, Input, input);
      const response = await guardedFetch(await guardOf(dependencies, goal))(url, {
        headers: accept ? { accept } : {},
        signal: AbortSignal.any([signal, AbortSignal.timeout(timeoutMs)]),
      });
      const body = await readBody(response, mostBytes, secrets).catch((error: unknown) => {
        const message = `The answer of ${new URL(response.url).host} broke off: ${messageOf(error)}. Try again.`;
        throw new CountersignError('unavailable', message);
      });
      return { url: secrets.scrub(response.url), status: response.status, ...body };
    },
  };
}
