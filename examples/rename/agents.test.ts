import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bundleExampleAgents, type ExampleAgents } from '@countersign/test/harness/example-agents';
import { makeRepository } from '@countersign/test/harness/repository';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';

let agents: ExampleAgents;
beforeAll(async () => {
  agents = await bundleExampleAgents();
});
afterAll(() => agents.remove());

async function repositoryOf(files) {
  const repo = await makeRepository(files);
  onTestFinished(repo.remove);
  return { ...repo, read: (path) => readFile(join(repo.path, path), 'utf8') };
}

/** In `marked`, `«old|new»` is what must change. Everything else, names of files too, must stay. */
async function expectRename(goal, marked, agent = 'syntax-renamer') {
  const side = (keep) =>
    Object.fromEntries(
      Object.entries(marked).map((pair) =>
        pair.map((text) => text.replace(/«(.*?)\|(.*?)»/gs, keep)),
      ),
    );
  const repo = await repositoryOf(side('$1'));

  expect(await agents.run(agent, repo.path, goal)).toHaveProperty('summary');

  await repo.commit('Rename');
  const paths = (await repo.git('ls-files')).split('\n');
  const texts = await Promise.all(paths.map(async (path) => [path, await repo.read(path)]));
  expect(Object.fromEntries(texts)).toEqual(side('$2'));
}

const N = '«PriceList|RateCard»';

test('follows TypeScript imports, re-exports, types and scopes, and moves the file', () =>
  expectRename(
    { title: 'Tidy up', brief: 'Please rename the class `PriceList` to `RateCard`.' },
    {
      'src/«price-list|rate-card».ts': `/** 价格: a ${N}, stored as 'PriceList'. */
        export class ${N} { static of(): ${N} { return new ${N}(); } PriceList = 'PriceList'; }
        export const other = 1;`,
      'src/index.ts': "export * from './«price-list|rate-card».js';",
      'src/other.ts': "import { other } from './«price-list|rate-card»';",
      'src/view.tsx': `import { ${N}, type ${N} as Alias } from '@/index';
        import * as all from '.';
        const data = { «PriceList|PriceList: RateCard», list: all.${N}, [${N}.name]: window.PriceList };
        let typed: all.${N} | import('./index').${N} | Array<${N}>;
        function shadow(PriceList: string) { return PriceList; }
        function generic<PriceList>(value: PriceList) {}
        export const view = <${N} PriceList="x"><all.${N} /></${N}>;`,
      'src/foreign.ts': "import { PriceList } from 'a-library'; new PriceList();",
      'src/private.ts': 'class PriceList {} new PriceList();',
    },
  ));

test('follows CommonJS', () =>
  expectRename(
    { title: 'Rename PriceList to RateCard' },
    {
      [`lib/${N}.js`]: `function ${N}() {} module.exports = ${N};`,
      'lib/index.js': `const ${N} = require('./${N}'); module.exports = { ${N} };`,
      'index.js': "module.exports = { ...require('./lib') };",
      'a.js': `const { ${N} } = require('./'); exports.${N} = ${N};`,
      'b.js': `const a = require('./a'); const ${N} = require('./a').${N}; new a.${N}(${N});`,
    },
  ));

test('renames an interface, and a default export', async () => {
  await expectRename(
    { title: 'Rename PriceList -> RateCard', brief: 'The one in types.ts' },
    {
      'types.ts': `export interface ${N} { next?: ${N} }`,
      'use.ts': `import type { ${N} } from './types'; export type { ${N} }; let a: ${N}[];`,
      'twin.ts': 'export type PriceList = string;',
    },
  );
  await expectRename(
    { title: 'Rename PriceList to RateCard' },
    {
      'a.js': `export default function ${N}() {}`,
      'b.js': `import ${N} from './a.js'; export { default as ${N} } from './a.js'; ${N}();`,
      'c.js': `import { ${N} as List } from './b.js';`,
    },
  );
});

test('the alias keeper goes on exporting the old name, in each kind of module', () => {
  const alias = (line) => `«|\n/** @deprecated Use RateCard. */\n${line}\n»`;
  return expectRename(
    { title: 'Rename PriceList to RateCard' },
    {
      'price-list.ts': `export class ${N} {}\n${alias('export { RateCard as PriceList };')}`,
      'types.ts': `export type { ${N} } from './price-list';\n${alias("export type { RateCard as PriceList } from './price-list';")}`,
      'old.cjs': `const { ${N} } = require('./price-list'); exports.${N} = ${N};\n${alias('module.exports.PriceList = module.exports.RateCard;')}`,
      'use.ts': `import { ${N} } from './price-list'; new ${N}();`,
    },
    'alias-keeper',
  );
});

test('in an arena, each objects only to what is in a diff, and a helper is heeded', async () => {
  const repo = await repositoryOf({
    'cart.js': "export class Cart { kind = 'Cart'; }\nexport const CartLine = 1;\n",
    'README.md': 'Make a `Cart`.\n',
  });
  const ask = (agent, more) =>
    agents.run(agent, repo.path, { title: 'Rename Cart to Basket' }, more);
  const ids = ['text-replacer', 'syntax-renamer', 'alias-keeper'];
  const proposals = [];
  for (const id of ids) {
    const proposal = await ask(id, { phase: 'propose', trial: true });
    expect(proposal.approach).toContain('cart.js');
    await repo.git('add', '--all');
    const diff = await repo.git('diff', '--cached', '--no-renames');
    proposals.push({ ...proposal, id, trial: { diff, checks: [] } });
    await repo.git('reset', '--hard');
  }

  const { challenges } = await ask('alias-keeper', { phase: 'challenge', proposals });
  expect(challenges.map(({ proposal, claim }) => `${proposal}: ${claim}`)).toEqual([
    expect.stringMatching(/^text-replacer: Cart is no longer exported/),
    expect.stringMatching(/^text-replacer: It also renames CartLine,/),
    expect.stringMatching(/^text-replacer: It changes the string 'Cart'/),
    expect.stringMatching(/^syntax-renamer: Cart is no longer exported/),
    expect.stringMatching(/^alias-keeper: Cart is still exported/),
  ]);

  const { claims } = await ask('text-replacer', { phase: 'bid' });
  const handoff = await ask('text-replacer', { role: claims[0].role });
  expect(await repo.git('status', '--porcelain')).toBe('');
  await ask('syntax-renamer', { handoffs: [handoff] });
  expect(await repo.read('README.md')).toBe('Make a `Basket`.\n');
  expect(await ask('text-replacer', { phase: 'bid' })).toEqual({ claims: [] });
});

test.each([
  ['text-replacer', 'Fix the crash', 'I only rename'],
  ['text-replacer', 'Rename Missing to Found', 'holds the text Missing'],
  ['syntax-renamer', 'Fix the crash', 'I only rename'],
  ['syntax-renamer', 'Rename Missing to Found', 'No file declares Missing'],
  ['syntax-renamer', 'Rename One to Twice', 'already means something else in a.js'],
  ['syntax-renamer', 'Rename Twice to Thrice', 'declared in a.js, b.js'],
])('%s cannot proceed with "%s"', async (agent, title, reason) => {
  const repo = await repositoryOf({
    'a.js': 'export const One = 1, Twice = 2;',
    'b.js': 'export const Twice = 2;',
  });

  const answer = await agents.run(agent, repo.path, { title });

  expect(answer).toEqual({ cannotProceed: expect.stringContaining(reason) });
  expect(await repo.git('status', '--porcelain')).toBe('');
});

test("the text replacer's second turn changes nothing, and its work can be discarded", async () => {
  const repo = await repositoryOf({ 'Cart.js': "export class Cart { kind = 'Cart'; }" });
  const goal = { title: 'Rename Cart to CartModel' };
  const changed = ['Cart.js', 'CartModel.js'];

  await agents.run('text-replacer', repo.path, goal);
  await agents.run('text-replacer', repo.path, goal, { changedPaths: changed });
  expect(await repo.read('CartModel.js')).toBe("export class CartModel { kind = 'CartModel'; }");

  await agents.run('syntax-renamer', repo.path, goal, { changedPaths: changed });
  expect(await repo.read('CartModel.js')).toBe("export class CartModel { kind = 'Cart'; }");
});
