import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { execa } from 'execa';

export type ExampleAgents = Awaited<ReturnType<typeof bundleExampleAgents>>;

/** The example's agents, built from their sources and run as the programs that they are. */
export async function bundleExampleAgents() {
  const outdir = await mkdtemp(join(tmpdir(), 'countersign-agents-'));
  await build({
    absWorkingDir: fileURLToPath(new URL('../../examples/rename', import.meta.url)),
    entryPoints: ['text-replacer.ts', 'syntax-renamer.ts', 'alias-keeper.ts'],
    outdir,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "import { createRequire as from } from 'node:module'; const require = from(import.meta.url);",
    },
  });

  async function run(
    agent: string,
    cwd: string,
    goal: { title: string; brief?: string },
    { phase = 'execute', ...more }: Record<string, unknown> = {},
  ) {
    const capsule = { goal: { brief: '', ...goal }, role: 'writer', changedPaths: [], ...more };
    const { stdout } = await execa(process.execPath, [join(outdir, `${agent}.mjs`)], {
      cwd,
      env: { PATH: process.env.PATH },
      extendEnv: false,
      input: JSON.stringify({ phase, capsule }),
    });
    return JSON.parse(stdout);
  }

  return { run, remove: () => rm(outdir, { recursive: true }) };
}
