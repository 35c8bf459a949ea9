import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { freshDatabase } from '@countersign/test/harness/database';
import { callerWith, define } from '@countersign/test/harness/goal-at-gate';
import { Pack } from '@countersign/workflows/protocol/pack';
import { SearchQuery } from '@countersign/workflows/protocol/search';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { putObject } from '../ledger/blobs';
import { descriptorsOf } from '../packs/mcp/descriptors';
import { Tool } from '../packs/mcp/tools';
import { createSecrets } from '../secrets/secrets';
import { listCapabilities, showCapability } from './browse-catalog';
import { indexCatalog, withRequests } from './catalog-index';
import { findCapabilities, learnedNow } from './find';
import { hitsFor } from './hits';
import { learnRequest } from './learn';
import { searchCatalog } from './search-catalog';

const typed = (type, required = true) => ({
  type: 'object',
  properties: { it: { type: 'string', 'x-type': type } },
  required: required ? ['it'] : [],
});
const tools = [
  { name: 'createInvoice', description: 'Bills a customer' },
  { name: 'voidInvoice', description: 'Cancels an invoice' },
  { name: 'listInvoices', description: 'Lists the invoices of a customer' },
  { name: 'payInvoice', description: 'Settles an overdue customer invoice' },
  { name: 'get_forecast', description: 'Tells the weather' },
  { name: 'old_forecast', description: 'Tells the weather, and if it rains or snows' },
  { name: 'bookRoom', description: 'Reserves a meeting room' },
  { name: 'repoStats', description: 'Counts stars' },
  { name: 'ledger', description: 'Runs report 17' },
  { name: 'kuaidi', description: '查询快递的物流状态' },
  { name: 'fanyi', description: '把文本翻译成英文' },
  { name: 'login', description: 'Authenticates', outputSchema: typed('session') },
  {
    name: 'pack',
    description: 'Boxes goods',
    inputSchema: typed('session'),
    outputSchema: typed('parcel'),
  },
  {
    name: 'aLabel',
    description: 'Sticks',
    inputSchema: typed('parcel'),
    outputSchema: typed('parcel'),
  },
  { name: 'ship', description: 'Dispatches by courier', inputSchema: typed('parcel') },
  { name: 'quote', description: 'Estimates postage', inputSchema: typed('parcel', false) },
];
const pack = Pack.parse({
  kind: 'pack',
  name: 'co',
  mcp: { command: ['unused'] },
  readOnly: ['listInvoices', 'get_forecast'],
  tools: { old_forecast: { deprecated: 'Use get_forecast.' }, bookRoom: { category: 'office' } },
  examples: { ledger: ['how much did we earn last quarter'] },
});
const descriptors = descriptorsOf(
  pack,
  tools.map((tool) => Tool.parse(tool)),
);
const open = { granted: ['*'], met: [], suspended: [] };
const names = (hits) => hits.map(({ id }) => id.replace('co.', ''));

describe('ranking', () => {
  const index = withRequests(indexCatalog(descriptors), []);
  const hits = (query, options = {}, situation = open) =>
    hitsFor(index, situation, SearchQuery.parse({ query, ...options }), null);

  it.each([
    ['reserving rooms', 'bookRoom'],
    ['void the invoice', 'voidInvoice'],
    ['repository', 'repoStats'],
    ['add an invoice', 'createInvoice'],
    ['co.payInvoice', 'payInvoice'],
    ['what did we earn from each customer last quarter', 'ledger'],
    ['我的快递到哪了', 'kuaidi'],
  ])('finds for "%s"', (query, name) => expect(names(hits(query))[0]).toBe(name));

  it.each([
    [
      'Settle the overdue customer invoice. Then the weather. Also a room.',
      ['bookRoom', 'get_forecast', 'payInvoice'],
    ],
    [
      'settle overdue customer invoice, weather and room',
      ['bookRoom', 'get_forecast', 'payInvoice'],
    ],
    ['查一下快递，然后翻译', ['fanyi', 'kuaidi']],
  ])('gives each need of "%s" a place', (query, wanted) => {
    expect(names(hits(query, { limit: wanted.length })).sort()).toEqual(wanted);
  });

  it.each(['bake a cake', 'get me a cake', 'the', '?!', '\ud800'])(
    'finds nothing for %j',
    (query) => {
      expect(hits(query)).toEqual([]);
    },
  );

  it('filters before it cuts to the limit', () => {
    expect(names(hits('pay invoice', { type: 'read', limit: 1 }))).toEqual(['listInvoices']);
    expect(names(hits('invoice for a room', { category: 'Office' }))).toEqual(['bookRoom']);
  });

  it('says why a hit cannot run, or leaves it out', () => {
    const situation = { ...open, suspended: ['co.bookRoom'] };
    expect(hits('room', {}, situation)).toMatchObject([
      { applicable: false, unmet: expect.stringContaining('suspended') },
    ]);
    expect(hits('room', { applicableOnly: true }, situation)).toEqual([]);
  });

  it('puts the successor before a deprecated capability', () => {
    expect(hits('snow')).toMatchObject([
      { id: 'co.get_forecast' },
      { id: 'co.old_forecast', deprecated: 'Use get_forecast.' },
    ]);
  });

  it('brings along what makes a required input, within the limit', () => {
    expect(hits('courier')).toMatchObject([
      { id: 'co.ship' },
      { id: 'co.pack', neededBy: 'co.ship' },
      { id: 'co.login', neededBy: 'co.pack' },
    ]);
    expect(names(hits('postage'))).toEqual(['quote']);
    expect(names(hits('dispatch by courier, room', { limit: 3 }))).toEqual([
      'ship',
      'pack',
      'bookRoom',
    ]);
  });
});

describe('in a project', async () => {
  const { db, drop } = await freshDatabase();
  afterAll(drop);
  const warnings = [];
  const secrets = createSecrets({ KEY: 'the-local-key' });
  const dependencies = { db, env: {}, secrets, log: { warn: (entry) => warnings.push(entry) } };
  const catalog = await putObject(db, { version: 1, descriptors, packs: [] });
  const find = async (project, query, more = {}) => {
    const learned = more.learned ?? (await learnedNow(db, project));
    const search = { project, catalog, learned, situation: open, query: { query, limit: 5 } };
    return names(await findCapabilities(dependencies, { ...search, ...more }));
  };

  it('learns for that project alone, and an earlier search stays as it was', async () => {
    const before = await learnedNow(db, 'a');
    await learnRequest(db, {
      project: 'a',
      capability: 'co.bookRoom',
      request: 'somewhere to huddle',
    });
    expect(await find('a', 'huddle')).toEqual(['bookRoom']);
    expect(await find('b', 'huddle')).toEqual([]);
    expect(await find('a', 'huddle', { learned: before })).toEqual([]);

    const learned = await learnedNow(db, 'a');
    await db.blob.delete({ where: { digest: learned } });
    await expect(find('a', 'huddle', { learned })).rejects.toMatchObject({ code: 'not_found' });
  });

  it('forgets the oldest requests past its limits', async () => {
    const rows = (project, count, capabilityOf) =>
      Array.from({ length: count }, (_, n) => ({
        project,
        capability: capabilityOf(n),
        request: `r${n}`,
      }));
    const data = [...rows('c', 30, () => 'co.ship'), ...rows('d', 2000, (n) => `co.${n}`)];
    await db.learnedRequest.createMany({ data });
    for (const [project, count] of Object.entries({ c: 30, d: 2000 })) {
      await learnRequest(db, { project, capability: 'co.ship', request: 'newest' });
      const kept = await db.learnedRequest.findMany({ where: { project }, orderBy: { id: 'asc' } });
      expect([kept.length, kept[0].request, kept.at(-1).request]).toEqual([count, 'r1', 'newest']);
    }
  });

  it('tells people what a Goal of the project could use now', async () => {
    const caller = { ...dependencies, ...(await callerWith(db, 'viewer', 'e')) };
    const searches = { project: 'e', queries: ['open a pull request', 'zzz'], limit: 1 };
    const id = 'github.pullRequest';
    expect(await searchCatalog(caller, searches)).toMatchObject([[{ id, applicable: false }], []]);
    const github = { token: { env: 'KEY' } };
    await define(db, { kind: 'connection', project: 'e', name: 'hub', github });
    expect(await searchCatalog(caller, searches)).toMatchObject([[{ id, applicable: true }], []]);

    const page = (offset, limit) =>
      listCapabilities(caller, { project: 'e', pack: 'git', offset, limit });
    expect(names(await page(1, 2))).toEqual(['git.branch', 'git.merge']);
    await expect(showCapability(caller, { project: 'e', id: 'git.brnch' })).rejects.toThrow(
      /Did you mean.*git\.branch/,
    );
  });

  /** To this model, umbrellas are like forecasts, and no other two texts are alike. */
  async function provider(project, price = 0) {
    const model = { calls: [], down: false };
    const axes = ['umbrella'];
    const server = createServer(async (request, response) => {
      const { input } = await json(request);
      model.calls.push([request.url, request.headers.authorization]);
      if (model.down) return response.writeHead(503).end();
      const data = input.map((text, index) => {
        const axis = /umbrella|co\.get_forecast/.test(text) ? 0 : axes.push(text);
        return { index, embedding: Array.from({ length: 64 }, (_, n) => (n === axis ? 3 : 0.1)) };
      });
      response.end(JSON.stringify({ data: data.reverse() }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    await define(db, {
      kind: 'provider',
      project,
      name: 'local',
      api: 'openai',
      url: `http://127.0.0.1:${server.address().port}`,
      key: { env: 'KEY' },
      embeddings: 'small',
      models: { small: { input: price, output: 0 } },
    });
    return model;
  }

  it('finds by meaning, and replays that with no model', async () => {
    const model = await provider('f');
    expect(await find('f', 'umbrella')).toEqual(['get_forecast']);
    expect(await find('f', 'cake')).toEqual([]);
    expect(model.calls[0]).toEqual(['/v1/embeddings', 'Bearer the-local-key']);
    model.calls.length = 0;
    expect(await find('f', 'umbrella', { replay: true })).toEqual(['get_forecast']);
    await db.embedding.deleteMany();
    await expect(find('f', 'umbrella', { replay: true })).rejects.toMatchObject({
      code: 'not_found',
    });
    expect(model.calls).toEqual([]);
  });

  it('ranks by text while the model is down, and replays that too', async () => {
    const model = await provider('g');
    model.down = true;
    expect(await find('g', 'umbrella room')).toEqual(['bookRoom']);
    expect(warnings.at(-1).reason).toContain('HTTP 503');
    model.down = false;
    expect(await find('g', 'umbrella room', { replay: true })).toEqual(['bookRoom']);
    expect(model.calls).toHaveLength(1);
  });

  it('never calls a model that has a price', async () => {
    const model = await provider('h', 0.02);
    expect(await find('h', 'umbrella')).toEqual([]);
    expect(model.calls).toEqual([]);
  });
});
