import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type IncomingMessage, type RequestListener } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createGateway } from '@countersign/activities/gateway/create-gateway';
import { createSandboxes } from '@countersign/activities/sandbox/create-sandboxes';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { homeAt } from '@countersign/activities/service/home';
import { createLog } from '@countersign/activities/service/log';
import { collectSource } from '@countersign/activities/sources/collect';
import { normalize } from '@countersign/activities/sources/normalize';
import { readRows } from '@countersign/activities/sources/read-rows';
import type { Collected } from '@countersign/workflows/protocol/record';
import { Watch } from '@countersign/workflows/protocol/watch';
import { onTestFinished } from 'vitest';
import { onDuty } from './judging';

export const SECRET = 'sk-live-0123456789';
export const window = { from: '2026-03-01T00:00:00.000Z', to: '2026-04-01T00:00:00.000Z' };

/** A Watch in Berlin with this one source. */
export function watchOver(fields: object, rules: object = {}) {
  const sources = [{ name: 's', ...fields }];
  const watch = Watch.parse({
    kind: 'watch',
    name: 'w',
    timezone: 'Europe/Berlin',
    levels: { notice: 0 },
    sources,
    ...rules,
  });
  return { watch, source: watch.sources[0] };
}

/** What a Round makes of a file's content, which it stores as JSON on the way. */
export async function readContent(
  content: string | Buffer,
  fields: object = {},
  rules: object = {},
) {
  const { watch, source } = watchOver(
    { file: '/f', record: { object: 'row.id' }, ...fields },
    rules,
  );
  const read = JSON.parse(JSON.stringify(await readRows(source, Buffer.from(content))));
  const collected: Collected = {
    version: 1,
    source: 's',
    window,
    modifiedAt: null,
    memo: {},
    ...read,
  };
  return {
    watch,
    collected,
    shortcoming: collected.shortcoming,
    ...normalize(watch, source, collected),
  };
}

/** Collects for real, with a data folder of its own and `TOKEN` set. */
export function sourceBench() {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-sources-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { PATH, COUNTERSIGN_BWRAP } = process.env;
  const env = { PATH, COUNTERSIGN_BWRAP, TOKEN: `Bearer ${SECRET}` };
  const secrets = createSecrets(env);
  const base = {
    home: homeAt(join(folder, 'data')),
    env,
    secrets,
    log: createLog('test', secrets, 'silent'),
  };
  // Only model calls use the gateway's database.
  const tools = {
    ...base,
    sandboxes: createSandboxes(base),
    gateway: createGateway({ ...base, db: null }),
  };
  const collect = (
    fields: object,
    previous: Collected | null = null,
    signal = new AbortController().signal,
  ) => collectSource(tools, { ...watchOver(fields), window, previous, signal });
  /** The first Round of a Watch, from collecting to its decisions. */
  async function round(watch: Watch) {
    const { signal } = new AbortController();
    const answers = {};
    for (const source of watch.sources) {
      const request = { watch, source, window, previous: null, signal };
      answers[source.name] = JSON.parse(JSON.stringify(await collectSource(tools, request)));
    }
    return onDuty(watch).round(window.to, answers);
  }
  return { folder, home: base.home, collect, round };
}

export async function serve(
  listener: RequestListener,
): Promise<{ url: string; requests: IncomingMessage[]; close(): void }> {
  const requests: IncomingMessage[] = [];
  const server = createServer(listener).on('request', (request) => requests.push(request));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = (): void => server.close().closeAllConnections();
  onTestFinished(close);
  return { url: `http://127.0.0.1:${server.address().port}`, requests, close };
}
