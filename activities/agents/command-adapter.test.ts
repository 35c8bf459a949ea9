import { capsule, takeTurn } from '@countersign/test/harness/agent-turn';
import { makeBench } from '@countersign/test/harness/sandbox-bench';
import { expect, test } from 'vitest';

const shell = (script: string) => ({ adapter: 'command', command: ['sh', '-c', script] });

test('it is given the Capsule and exactly its environment, and sees only its script', async () => {
  const bench = makeBench();
  const beside = bench.write('user/project/.env', 'secret');
  const script = bench.write(
    'user/project/agent.cjs',
    `const fs = require('node:fs');
     const input = JSON.parse(fs.readFileSync('/dev/stdin', 'utf8'));
     console.error('\\x1b[1mworking\\x1b[0m');
     const seen = { input, env: process.env, beside: fs.existsSync('${beside}') };
     console.log(JSON.stringify({ summary: JSON.stringify(seen) }, null, 2));`,
  );

  const { end, lines } = await takeTurn(
    bench,
    { adapter: 'command', command: ['node', script] },
    { env: { OWN: 'value' }, models: { api: 'openai', url: 'http://127.0.0.1:1/v1' } },
  );

  expect(JSON.parse(end.answer.summary)).toEqual({
    input: { phase: 'execute', capsule },
    env: {
      PATH: expect.any(String),
      HOME: '/sandbox/home',
      OWN: 'value',
      COUNTERSIGN_TURN_TOKEN: 'turn-token',
      COUNTERSIGN_MCP_URL: 'http://127.0.0.1:1/mcp',
      COUNTERSIGN_MODEL_URL: 'http://127.0.0.1:1/v1',
    },
    beside: false,
  });
  expect(lines).toContain('working');
});

test('a program in node_modules finds its dependencies', async () => {
  const bench = makeBench();
  bench.write('user/project/node_modules/word/index.js', "module.exports = 'found'");
  bench.write(
    'user/project/node_modules/tool/cli.js',
    "#!/usr/bin/env node\nconsole.log(require('word'))",
  );
  const program = bench.link('user/project/node_modules/.bin/tool', '../tool/cli.js');

  const { end } = await takeTurn(bench, { adapter: 'command', command: [program] });

  expect(end).toMatchObject({ answer: { kind: 'done', summary: 'found' } });
});

test.each([
  [
    'a crash',
    `echo '{"summary":"fine"}'; echo it broke >&2; exit 3`,
    /exited with code 3.*it broke/s,
  ],
  ['a flood', 'yes', /flooded its output.*64 MB/],
  ['a huge answer', `printf '{"summary":"%03000000d"}' 0`, /over the limit of 1 MB/],
])('%s is a fault that says so', async (_name, script, message) => {
  const { end } = await takeTurn(makeBench(), shell(script));
  expect(end).toEqual({ kind: 'fault', message: expect.stringMatching(message) });
});

test('an answer just under the limit is read whole, after any amount of chatter', async () => {
  const { end, lines } = await takeTurn(
    makeBench(),
    shell(`seq 400000; printf '{"summary":"%01000000d"}' 0`),
  );
  expect(end.answer.summary).toHaveLength(1_000_000);
  expect(lines.length).toBeLessThan(4000);
});

test('an abort ends one that hangs, and keeps what it printed', async () => {
  const abort = new AbortController();
  const more = { signal: abort.signal, onActivity: () => abort.abort() };
  expect(await takeTurn(makeBench(), shell('echo started; sleep 120'), more)).toMatchObject({
    end: { kind: 'aborted' },
    output: 'started\n',
  });
});
