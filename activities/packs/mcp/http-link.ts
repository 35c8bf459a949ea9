import { setTimeout as sleep } from 'node:timers/promises';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { authorityOf, endpointOf } from '../../gateway/door/hosts';
import { readSettings } from '../../settings/read-settings';
import type { PackDependencies } from '../capability';
import { guardedFetch } from '../http/guarded-fetch';
import { type Link, longestMessageBytes } from './stdio-link';

const farewellMs = 1000;

/** Reaches the pack's own host, and after a redirect also those that the settings list. */
export async function linkToUrl(
  { db, env }: Pick<PackDependencies, 'db' | 'env'>,
  address: string,
  headers: Record<string, string>,
): Promise<Link> {
  const url = new URL(address);
  const fetch = guardedFetch({
    hosts: [authorityOf(endpointOf(url)), ...(await readSettings(db)).hosts],
    env,
    advice: (entry) =>
      `Put the final address in the pack, or list ${entry} under \`hosts\` in the settings.`,
  });
  let lastWords = '';
  const lose = (why: string): void => {
    lastWords = why;
    void transport.close();
  };
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers },
    redirectPolicy: 'follow',
    async fetch(to, init) {
      // Each use lists the tools anyway, so a stream for the server's own messages has no purpose.
      const resumes = new Headers(init?.headers).has('last-event-id');
      if (init?.method === 'GET' && !resumes) return new Response(null, { status: 405 });
      return bounded(await fetch(to, init), lose);
    },
  });
  return {
    transport,
    lastWords: () => lastWords,
    async end() {
      const farewell = transport.terminateSession().catch(() => {});
      await Promise.race([farewell, sleep(farewellMs, null, { ref: false })]);
      await transport.close();
    },
  };
}

function bounded(response: Response, lose: (why: string) => void): Response {
  if (!response.body) return response;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes <= longestMessageBytes) return controller.enqueue(chunk);
      lose(`It sent an answer of more than ${longestMessageBytes / 2 ** 20} MB.`);
      controller.terminate();
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}
