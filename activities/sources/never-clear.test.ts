import { truncate, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { watchWith } from '@countersign/test/harness/judging';
import { serve, sourceBench, window } from '@countersign/test/harness/sources';
import { watching, watchOver } from '@countersign/test/harness/watching';
import { limits } from '@countersign/workflows/protocol/limits';
import { describe, expect, test } from 'vitest';
import { pushToWatch } from '../watches/push-to-watch';
import { MOST_ROWS } from './fault';

const [FRESH, OLD] = [window.to, window.from];
const record = { object: 'row.id', time: 'row.at' };
const calm = (at: string) => JSON.stringify([{ id: 'a', at, risk: 0 }]);
const atom = (at: string) =>
  `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>a</id><updated>${at}</updated></entry></feed>`;

const answering = async (answer) =>
  (await serve((request, response) => answer(response, request))).url;
const giving = (body: string) => answering((response) => response.end(body));
const failing = () => answering((response) => response.writeHead(500).end());
const stalling = () => answering((response) => response.write(' '));
const tooLong = () =>
  answering((response) =>
    response.writeHead(200, { 'content-length': limits.sourceBytes + 1 }).write(' '),
  );

async function fileWith(folder: string, content: string, sizeBytes = content.length) {
  const file = join(folder, 'rows');
  await writeFile(file, content);
  await truncate(file, sizeBytes);
  await utimes(file, new Date(OLD), new Date(OLD));
  return file;
}

/** For each kind, a source that is well, and one for each way of failing. None has a finding. */
const kinds = {
  http: {
    well: async () => ({ http: { url: await giving(calm(FRESH)) } }),
    down: async () => ({ http: { url: await failing() } }),
    timeout: async () => ({ http: { url: await stalling() }, timeout: '100ms' }),
    stale: async () => ({ http: { url: await giving(calm(OLD)) }, maxAge: '7d' }),
    cut_short: async () => ({ http: { url: await giving(calm(FRESH).slice(0, -1)) } }),
    short: async () => ({ http: { url: await giving(calm(FRESH)) }, minRecords: 2 }),
    too_large: async () => ({ http: { url: await tooLong() } }),
    missing_page: async () => {
      const link = `<${await failing()}>; rel="next"`;
      return {
        http: {
          url: await answering((response) => response.writeHead(200, { link }).end(calm(FRESH))),
        },
      };
    },
  },
  feed: {
    well: async () => ({ feed: await giving(atom(FRESH)) }),
    down: async () => ({ feed: await failing() }),
    timeout: async () => ({ feed: await stalling(), timeout: '100ms' }),
    stale: async () => ({ feed: await giving(atom(OLD)), maxAge: '7d' }),
    cut_short: async () => ({ feed: await giving(atom(FRESH).slice(0, -7)) }),
    short: async () => ({ feed: await giving(atom(FRESH)), minRecords: 2 }),
    too_large: async () => ({ feed: await tooLong() }),
    unreadable: async () => ({ feed: await giving('<html><body>Sign in</body></html>') }),
  },
  file: {
    well: async (folder) => ({ file: await fileWith(folder, calm(FRESH)) }),
    down: async (folder) => ({ file: join(folder, 'gone') }),
    timeout: async (folder) => ({
      file: await fileWith(folder, '', limits.sourceBytes),
      timeout: '1ms',
    }),
    stale: async (folder) => ({ file: await fileWith(folder, calm(OLD)), maxAge: '7d' }),
    cut_short: async (folder) => ({
      file: await fileWith(folder, `id,at,risk\na,${FRESH},0\nb,20`),
    }),
    short: async (folder) => ({ file: await fileWith(folder, calm(FRESH)), minRecords: 2 }),
    too_large: async (folder) => ({ file: await fileWith(folder, '', limits.sourceBytes + 1) }),
  },
  command: {
    well: () => ({ command: `echo '${calm(FRESH)}' | cat` }),
    down: () => ({ command: 'false | cat' }),
    timeout: () => ({ command: `echo '${calm(FRESH)}'; sleep 60`, timeout: '100ms' }),
    stale: () => ({ command: ['echo', calm(OLD)], maxAge: '7d' }),
    cut_short: () => ({ command: ['echo', calm(FRESH).slice(0, -1)] }),
    short: () => ({ command: ['true'], minRecords: 1 }),
    too_large: () => ({ command: ['seq', String(MOST_ROWS + 100_000)] }),
  },
};

const calmly = { score: { risk: { weight: 1, value: '0.0' } } };

function expectNamed(round, name: string, code: string) {
  expect(round).toMatchObject({
    coverage: 'unverified',
    conclusion: 'unknown',
    missing: [name],
    reason: expect.stringContaining(`The source "${name}" is unverified`),
  });
  expect(round.sources.find((each) => each.name === name).shortcoming.code).toBe(code);
}

describe.each(Object.entries(kinds))('a source of the kind %s', (kind, { well, ...faults }) => {
  async function roundOver(make) {
    const { folder, round } = sourceBench();
    const source = { name: 'vendor', ...(kind !== 'feed' && { record }), ...(await make(folder)) };
    return round(watchWith({ ...calmly, sources: [source] }));
  }

  test('that is well is clear', async () => {
    expect(await roundOver(well)).toMatchObject({
      coverage: 'verified',
      conclusion: 'clear',
      records: 1,
    });
  });

  test.each(Object.entries(faults))('%s: it is named, and keeps its window', async (code, make) => {
    const round = await roundOver(make);
    expectNamed(round, 'vendor', code);
    expect(round.state.watermarks).toEqual({});
  });
});

test.each([
  ['down', async () => ({ http: { url: await failing() } })],
  ['timeout', async () => ({ http: { url: await stalling() }, timeout: '100ms' })],
  ['stale', async (folder) => ({ file: await fileWith(folder, 'id\nb\n'), maxAge: '7d' })],
  ['cut_short', async (folder) => ({ file: await fileWith(folder, 'id,since\nb,\na') })],
  ['unreadable', async () => ({ http: { url: await giving('Service unavailable') } })],
  ['rejected', async (folder) => ({ file: await fileWith(folder, 'id,since\na,04/03/2026\n') })],
])('a lookup, %s: what it would filter out is not clear', async (code, make) => {
  const { folder, round } = sourceBench();
  const sources = [
    { name: 'vendor', http: { url: await giving(calm(FRESH)) }, record },
    { name: 'ours', lookup: true, ...(await make(folder)) },
  ];
  const where = 'lookups.ours.exists(i, i.id == record.data.id && i.since > "2026")';
  expectNamed(await round(watchWith({ sources, where })), 'ours', code);
});

test('a push that is cut short is refused whole, and a sender that falls silent is stale', async () => {
  const { admin, apply, finish, round } = await watching();
  await apply(watchOver([{ name: 'events', push: true, record, maxAge: '7d' }]));
  const push = (text: string) =>
    pushToWatch(admin, {
      project: 'default',
      name: 'risks',
      base64: Buffer.from(text).toString('base64'),
    });
  const now = new Date().toISOString();
  await expect(push(calm(now).slice(0, -1))).rejects.toThrow(
    'Nothing was taken. Its JSON breaks off',
  );
  expectNamed(await round(), 'events', 'stale');
  expectNamed(await finish((await push(calm('2020-01-01'))).round), 'events', 'stale');
  expectNamed(await finish((await push(calm('soon'))).round), 'events', 'rejected');
  expect(await finish((await push(calm(now))).round)).toMatchObject({ conclusion: 'clear' });
});
