import { readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { makeBench, sh } from '@countersign/test/harness/sandbox-bench';
import { expect, onTestFinished, test } from 'vitest';
import type { Sandbox } from './sandbox';
import { trustEnv } from './trust-env';

const script = (body: string) => `#!/bin/sh\n${body}\n`;

/** Which of these files a process inside can read something from. */
async function readable(sandbox: Sandbox, paths: string[]) {
  const { stdout } = await sh(sandbox, `grep -l . ${paths.join(' ')}`);
  return stdout.split('\n').filter(Boolean);
}

test('writes reach the checkout and the scratch home, and nothing else', async () => {
  const bench = makeBench();
  const report = bench.write('user/.countersign/scratch/attached/report.md', 'report');
  const notes = bench.write('user/notes/a.txt', 'notes');
  const sandbox = await bench.open({ attachments: join(report, '..'), mounts: [notes] });
  const attached = `${sandbox.paths.attachments}/report.md`;

  const { stdout } = await sh(
    sandbox,
    `cat ${attached} ${notes} > made; echo kept > ~/made
     for file in ${attached} ${notes}; do (echo changed > $file) || echo refused; done`,
  );

  expect(stdout).toBe('refused\nrefused\n');
  expect(readFileSync(join(bench.checkout, 'made'), 'utf8')).toBe('reportnotes');
  expect(readFileSync(join(bench.home, 'made'), 'utf8')).toBe('kept\n');
});

test("the data folder, other checkouts and the user's home stay hidden, even if listed", async () => {
  const bench = makeBench();
  const hidden = [
    bench.write('user/.countersign/owner-token', 'token'),
    bench.write('user/.countersign/scratch/other/file', 'other'),
    bench.write('user/.ssh/key', 'key'),
  ];
  const beside = bench.write('beside.txt', 'beside');
  const alias = bench.link('alias', bench.dataFolder);
  bench.env.PATH = `${bench.userHome}:${bench.dataFolder}:${bench.env.PATH}`;
  const mounts = [bench.root, bench.userHome, alias, hidden[0], '/'];

  const all = [...hidden, `${alias}/owner-token`, beside];
  expect(await readable(await bench.open(), all)).toEqual([]);
  expect(await readable(await bench.open({ mounts }), all)).toEqual([beside]);
});

test('a path such as /dev/stdout does not show the file that the service has open there', async () => {
  const bench = makeBench();
  const log = bench.write('user/service.log', 'log');
  const file = await open(log);
  onTestFinished(() => file.close());
  expect(
    await readable(await bench.open({ mounts: [`/dev/fd/${file.fd}`] }), [log, '/etc/passwd']),
  ).toEqual(['/etc/passwd']);
});

test('a data folder inside a toolchain is masked', async () => {
  const bench = makeBench('tools/bin/data');
  const token = bench.write('tools/bin/data/owner-token', 'token');
  const tool = bench.write('tools/bin/tool', script('true'));
  bench.env.PATH = `${bench.root}/tools/bin:${bench.env.PATH}`;
  expect(await readable(await bench.open(), [token, tool])).toEqual([tool]);
});

test('toolchains under the home work, and the credentials beside them are hidden', async () => {
  const bench = makeBench();
  const { write, link, userHome } = bench;
  // A global npm prefix under nvm.
  write('user/.nvm/v20/lib/node_modules/dependency/word', 'npm\n');
  write(
    'user/.nvm/v20/lib/node_modules/tool/cli',
    script(`cat ${userHome}/.nvm/v20/lib/node_modules/dependency/word`),
  );
  link('user/.nvm/v20/bin/from-npm', '../lib/node_modules/tool/cli');
  // pyenv's shims, and rustup, which looks under HOME.
  write('user/.pyenv/versions/3/bin/python', script('echo pyenv'));
  write('user/.pyenv/shims/from-pyenv', script(`${userHome}/.pyenv/versions/3/bin/python`));
  write('user/.rustup/settings.toml', 'rustup\n');
  write('user/.cargo/bin/rustup', script('cat ~/.rustup/settings.toml'));
  // pipx: a link to a virtualenv, whose interpreter is a link to another installation.
  write('user/.local/share/uv/python/lib/word', 'pipx\n');
  write(
    'user/.local/share/uv/python/bin/python',
    script(`cat ${userHome}/.local/share/uv/python/lib/word`),
  );
  link('user/.local/share/pipx/tool/bin/python', `${userHome}/.local/share/uv/python/bin/python`);
  write(
    'user/.local/share/pipx/tool/bin/tool',
    script(`${userHome}/.local/share/pipx/tool/bin/python`),
  );
  link('user/.local/bin/from-pipx', '../share/pipx/tool/bin/tool');
  // conda, reached through a link as version switchers do it.
  write('user/conda/lib/word', 'conda\n');
  write('user/conda/bin/from-conda', script('cat "$(dirname "$0")/../lib/word"'));
  link('user/current', 'conda');
  write('user/bin/from-bin', script('echo bin'));
  const folders = [
    '.nvm/v20/bin',
    '.pyenv/shims',
    '.cargo/bin',
    '.local/bin',
    'current/bin',
    'bin',
  ];
  bench.env.PATH = [...folders.map((folder) => join(userHome, folder)), bench.env.PATH].join(':');
  const hidden = [
    '.cargo/credentials.toml',
    '.nvm/v20/etc/npmrc',
    'conda/.condarc',
    'bin/.npmrc',
    'lib/own',
    '.local/share/opencode/auth.json',
  ].map((name) => write(`user/${name}`, 'secret'));
  const sandbox = await bench.open();

  const { output } = await sh(
    sandbox,
    'from-npm; from-pyenv; rustup; from-pipx; from-conda; from-bin',
  );

  expect(output).toBe('npm\npyenv\nrustup\npipx\nconda\nbin\n');
  expect(await readable(sandbox, hidden)).toEqual([]);
  expect(await bench.sandboxes.findProgram('from-pipx', [])).toBe(
    `${userHome}/.local/bin/from-pipx`,
  );
});

test('the folders that npm run adds to the PATH are left out, and one that the user added is not', async () => {
  const bench = makeBench();
  const accident = bench.write('user/project/node_modules/.bin/accident', script('true'));
  const chosen = bench.write('user/agents/node_modules/.bin/chosen', script('true'));
  const manifest = bench.write('user/agents/package.json', '{}');
  const bins = ['agents', 'project', '.'].map((name) =>
    join(bench.userHome, name, 'node_modules/.bin'),
  );
  bench.env.PATH = [...bins, '/npm/lib/node-gyp-bin', bench.env.PATH].join(':');

  expect(await readable(await bench.open(), [accident, chosen, manifest])).toEqual([chosen]);
  expect(await bench.sandboxes.findProgram('accident', [])).toBeNull();
  expect(await bench.sandboxes.findProgram(accident, [])).toBeNull();
  expect(await bench.sandboxes.findProgram(accident, [accident])).toBe(accident);
});

test("the service's certificate authorities can be handed to one process", async () => {
  const bench = makeBench();
  const certificate = bench.write('user/company.pem', 'certificate');
  const trust = trustEnv({ NODE_EXTRA_CA_CERTS: certificate, SSL_CERT_FILE: '/missing', KEY: 'k' });
  const sandbox = await bench.open();

  expect(trust.env).toEqual({ NODE_EXTRA_CA_CERTS: certificate });
  expect((await sh(sandbox, 'cat "$NODE_EXTRA_CA_CERTS"', trust)).output).toBe('certificate');
  expect(await readable(sandbox, [certificate])).toEqual([]);
});
