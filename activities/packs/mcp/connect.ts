import { JsonObject } from '@countersign/workflows/protocol/capability';
import type { SecretReference } from '@countersign/workflows/protocol/document';
import { durationMs } from '@countersign/workflows/protocol/duration';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Pack } from '@countersign/workflows/protocol/pack';
import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { PackDependencies } from '../capability';
import { causeOf, surelyNotRun, wantsNewerProtocol } from './failures';
import { linkToUrl } from './http-link';
import { type Link, linkToCommand } from './stdio-link';
import { mapText, REHEARSAL_META, Tool, ToolResult } from './tools';

export type ServerDependencies = Pick<PackDependencies, 'db' | 'home' | 'env' | 'secrets' | 'log'>;

export interface Connection {
  /** The server says that it can work on a scratch copy. */
  rehearses: boolean;
  isOpen(): boolean;
  list(): Promise<Tool[]>;
  /** Throws `unavailable` if the call may have run. */
  call(
    name: string,
    input: JsonObject,
    meta: JsonObject,
    signal?: AbortSignal,
  ): Promise<ToolResult>;
  close(): Promise<void>;
}

// Some agents give up on a call after a minute.
const defaultTimeout = '45s';
const mostTools = 20_000;
const Page = z.object({ tools: z.array(JsonObject), nextCursor: z.string().nullish() });
const silent = { debug() {}, info() {}, warn() {}, error() {} };

/** Starts or reaches a pack's server. Every failure here is a refusal, since no tool was called. */
export async function connect(
  dependencies: ServerDependencies,
  pack: Pack,
  closing?: AbortSignal,
  versionNegotiation: ClientOptions['versionNegotiation'] = { mode: 'legacy' },
): Promise<Connection> {
  const timeout = durationMs(pack.timeout ?? defaultTimeout);
  const link = await linkTo(dependencies, pack);
  const info = { name: 'countersign', version: '1' };
  const client = new Client(info, { logger: silent, versionNegotiation });
  const why = (error: unknown): string =>
    dependencies.secrets.scrub(causeOf(error, pack.timeout ?? defaultTimeout, link.lastWords()));
  const refusal = (what: string, error: unknown): CountersignError => {
    const message = `The server of the pack "${pack.name}" ${what}. ${why(error)} Check \`mcp\` in the pack, and that the server works by itself.`;
    return new CountersignError('refused', message);
  };
  try {
    await client.connect(link.transport, { timeout, signal: closing });
  } catch (error) {
    await link.end();
    // Some older servers exit at a request that they do not know, so the old greeting goes first.
    if (versionNegotiation.mode === 'legacy' && wantsNewerProtocol(error)) {
      return connect(dependencies, pack, closing, { mode: 'auto' });
    }
    throw refusal(pack.mcp.url ? 'could not be reached' : 'did not start', error);
  }
  return {
    rehearses: REHEARSAL_META in (client.getServerCapabilities()?.experimental ?? {}),
    isOpen: () => client.transport !== undefined,
    list: () =>
      listTools(client, timeout, closing).catch((error: unknown) => {
        throw refusal('did not list its tools', error);
      }),
    call: (name, input, _meta, signal) =>
      client
        .request({ method: 'tools/call', params: { name, arguments: input, _meta } }, ToolResult, {
          timeout,
          signal,
        })
        .catch((error: unknown) => {
          const id = `${pack.name}.${name}`;
          throw surelyNotRun(error)
            ? new CountersignError('refused', `${id} was not run. ${why(error)}`)
            : new CountersignError(
                'unavailable',
                `${id} was sent, and no result came. ${why(error)}`,
              );
        }),
    close: link.end,
  };
}

async function linkTo(dependencies: ServerDependencies, { name, mcp }: Pack): Promise<Link> {
  const resolve = async (value: string | SecretReference): Promise<string> =>
    typeof value === 'string' ? value : dependencies.secrets.resolve(value, `The pack "${name}"`);
  const values: Record<string, string> = {};
  for (const [key, value] of Object.entries(mcp.env ?? mcp.headers ?? {})) {
    const text = await resolve(value);
    // A server may quote the token without its `Bearer`.
    if (typeof value !== 'string') dependencies.secrets.remember(text.replace(/^\S+ +/, ''));
    values[key] = text;
  }
  if (mcp.token) values.Authorization = `Bearer ${await resolve(mcp.token)}`;
  return mcp.url
    ? linkToUrl(dependencies, mcp.url, values)
    : linkToCommand(dependencies, mcp.command ?? [], values);
}

async function listTools(client: Client, timeout: number, closing?: AbortSignal): Promise<Tool[]> {
  const signal = AbortSignal.timeout(timeout);
  const tools: Tool[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  while (tools.length <= mostTools) {
    signal.throwIfAborted();
    const request = { method: 'tools/list', params: cursor ? { cursor } : {} };
    const page = await client.request(request, Page, { timeout, signal: closing });
    for (const tool of page.tools) tools.push(Tool.parse(mapText(tool, storable)));
    cursor = page.nextCursor ?? undefined;
    if (!cursor) return tools;
    if (cursors.has(cursor))
      throw new CountersignError('refused', 'Its pages go round in a circle.');
    cursors.add(cursor);
  }
  throw new CountersignError('too_large', `It has more than the limit of ${mostTools} tools.`);
}

function storable(text: string): string {
  return text.replaceAll('\0', '\uFFFD').toWellFormed();
}
