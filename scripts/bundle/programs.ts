// The CLI, the worker, the schema engine and the example agents.
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import rootPackage from '../../package.json';
import { recordBundled } from './bundled';

const outdir = '.build/programs';

/** The root's dependencies hold native code or WebAssembly, and are installed beside `dist/`. */
const external = [...Object.keys(rootPackage.dependencies), 'pg-native'];

const shared: BuildOptions = {
  outdir,
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  logLevel: 'warning',
  metafile: true,
  // Its default entry is UMD, whose requires a bundler cannot see.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  // Bundled CommonJS packages still call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
};

const bundles: BuildOptions[] = [
  // Split, so that a command loads only what it uses. Chunks lie beside cli.js, and so find the
  // rest of the build from their own URL.
  { entryPoints: { cli: 'apps/cli/main.ts' }, external, splitting: true, chunkNames: 'cli-[hash]' },
  {
    entryPoints: { worker: 'apps/worker/main.ts', judge: 'apps/worker/judge.ts' },
    external,
    splitting: true,
    chunkNames: 'worker-[hash]',
  },
  { entryPoints: { 'prisma/engine': 'prisma/engine/main.ts' }, external },
  // Nothing is external: in the sandbox there is no node_modules.
  {
    entryPoints: ['text-replacer', 'syntax-renamer', 'alias-keeper'].map(
      (name) => `examples/rename/${name}.ts`,
    ),
    outbase: '.',
    outExtension: { '.js': '.mjs' },
  },
];

await rm(outdir, { recursive: true, force: true });
for (const path of ['prisma/schema', 'prisma/migrations']) {
  await cp(path, join(outdir, path), { recursive: true });
}
// esbuild prints its own errors.
const results = await Promise.allSettled(bundles.map((bundle) => build({ ...shared, ...bundle })));
if (results.some(({ status }) => status === 'rejected')) process.exitCode = 1;
const outputs = results.flatMap((result) =>
  result.status === 'fulfilled' ? Object.values(result.value.metafile?.outputs ?? {}) : [],
);
await recordBundled(
  'programs',
  outputs.flatMap(({ inputs }) => Object.keys(inputs)),
);
