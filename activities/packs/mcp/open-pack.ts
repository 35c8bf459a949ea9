import type { Descriptor, JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Pack } from '@countersign/workflows/protocol/pack';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { digestOf } from '../../ledger/digest';
import { readKeyFile } from '../../ledger/signing-key';
import type { Connection, ServerDependencies } from './connect';
import { type Answer, answerOf } from './results';
import { readVersion, requireSignature, type StoredVersion } from './stored-packs';
import { suspendDrifted, suspendedIn } from './suspensions';
import { REHEARSAL_META } from './tools';

export interface CallOptions {
  /** Compare with a listing made now, as before a write. */
  fresh?: boolean;
  meta?: JsonObject;
  signal?: AbortSignal;
}

/** One signed version of a pack, and its server once that is needed. */
export interface OpenPack {
  /** Its signature is verified, and so is that it holds this descriptor. */
  definition(descriptor?: Descriptor): Promise<Pack>;
  /** Refuses a tool that is not as it was pinned. */
  requireUsable(tool: string): Promise<unknown>;
  call(tool: string, input: JsonObject, options?: CallOptions): Promise<Answer>;
  close(): Promise<void>;
}

// Listing thousands of tools before each read would take longer than the read.
const manyTools = 200;
const longListingMs = 30_000;

export function openPack(dependencies: ServerDependencies, digest: Digest): OpenPack {
  const { db, home, secrets } = dependencies;
  let version: StoredVersion | undefined;
  let connection: Connection | undefined;
  let listedAt = 0;
  const closing = new AbortController();
  let queue: Promise<unknown> = Promise.resolve();

  async function verified(): Promise<StoredVersion> {
    if (version) return version;
    const stored = await readVersion(db, digest);
    requireSignature((await readKeyFile(home.signingKey)).publicKeys, stored);
    version = stored;
    return stored;
  }

  async function compared(stored: StoredVersion, fresh: boolean): Promise<Connection> {
    if (closing.signal.aborted)
      throw new CountersignError('refused', 'The turn has ended, so nothing was sent.');
    if (!connection?.isOpen()) {
      await connection?.close();
      // Loaded late, since most processes that read the catalog never call a server.
      const { connect } = await import('./connect');
      connection = await connect(dependencies, stored.pack, closing.signal);
      listedAt = 0;
    }
    const current = connection;
    const isRecent = stored.tools.length > manyTools && Date.now() - listedAt < longListingMs;
    if (isRecent && !fresh) return current;
    const live = await current.list().catch(async (error: unknown) => {
      connection = undefined;
      await current.close();
      throw error;
    });
    await suspendDrifted(db, stored, live);
    listedAt = Date.now();
    return current;
  }

  async function usable(tool: string, fresh = false): Promise<Connection> {
    const stored = await verified();
    const { project, name } = stored.pack;
    const next = queue.then(() => compared(stored, fresh));
    queue = next.catch(() => {});
    const server = await next;
    const id = `${name}.${tool}`;
    const found = (await suspendedIn(db, project, [{ name, digest }])).find((it) => it.id === id);
    if (!found) return server;
    throw new CountersignError(
      'conflict',
      `${id} has ${found.reason} since its pack was applied, so it is suspended and nothing was sent. An admin accepts the change by applying the pack again, for Goals submitted after that.`,
    );
  }

  return {
    async definition(descriptor) {
      const { pack, descriptors } = await verified();
      const signed = descriptors.find(({ id }) => id === descriptor?.id);
      if (!descriptor || (signed && digestOf(signed) === digestOf(descriptor))) return pack;
      const message = `The Goal's catalog describes ${descriptor.id} otherwise than its signed pack does. Submit the Goal again.`;
      throw new CountersignError('refused', message);
    },
    requireUsable: usable,
    async call(tool, input, { fresh, meta = {}, signal } = {}) {
      const server = await usable(tool, fresh);
      const id = `${(await verified()).pack.name}.${tool}`;
      if (REHEARSAL_META in meta && !server.rehearses) {
        const message = `${id} was not tried, since its server no longer says that it can rehearse. Ask an admin to apply the pack again.`;
        throw new CountersignError('conflict', message);
      }
      return answerOf(id, await server.call(tool, input, meta, signal), secrets);
    },
    async close() {
      closing.abort();
      await queue;
      await connection?.close();
    },
  };
}
