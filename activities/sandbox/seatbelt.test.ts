import { type Bench, makeBench } from '@countersign/test/harness/sandbox-bench';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { homeAt } from '../service/home';
import { describeHost } from './host';
import { loadSeatbelt, seatbeltPolicy } from './seatbelt';
import { surveyHost } from './view';
import { startWatched } from './watchdog';

// These run on any system. They show what Seatbelt is asked, and not that it obeys.

async function commandLine(bench: Bench, gatewayPort: number, mounts: string[] = []) {
  const host = describeHost(homeAt(bench.dataFolder), bench.env);
  const paths = { checkout: bench.checkout, home: bench.home, attachments: `${bench.home}/files` };
  const opened = { paths, gatewayPort, sparePort: gatewayPort + 1 };
  return (await loadSeatbelt())(seatbeltPolicy(opened, surveyHost(host)(mounts), host));
}

async function profileOf(line: string) {
  const { stdout } = await execa('sh', ['-c', `printf '%s\\0' ${line}`]);
  const words = stdout.split('\0');
  return words[words.indexOf('/usr/bin/sandbox-exec') + 2];
}

/** In Seatbelt the last rule that matches decides. */
function allows(profile: string, operation: string, path: string) {
  const rules = profile.split(/^(?=\()/m).filter((rule) => {
    const folders = [...rule.matchAll(/\(subpath "(.*?)"\)/g)].map((match) => `${match[1]}/`);
    const applies = rule.split('\n')[0].includes(operation);
    return (
      applies &&
      (rule.startsWith(`(allow ${operation})`) ||
        folders.some((folder) => `${path}/`.startsWith(folder)))
    );
  });
  return rules.at(-1)?.startsWith('(allow') ?? false;
}

test('the profile closes the home and the data folder, and opens the checkout and toolchains', async () => {
  const bench = makeBench('srv/data');
  const cargo = bench.write('user/.cargo/bin/cargo', '');
  const beside = bench.write('srv/beside.txt', '');
  bench.env.PATH = `${bench.userHome}/.cargo/bin`;
  const profile = await profileOf(await commandLine(bench, 40000, [`${bench.root}/srv`]));
  const own = [`${bench.checkout}/a.js`, `${bench.home}/b`];
  const hidden = [
    `${bench.userHome}/.ssh/key`,
    `${bench.userHome}/.cargo/credentials.toml`,
    `${bench.dataFolder}/owner-token`,
    `${bench.dataFolder}/scratch/other/a.js`,
  ];
  const all = [...own, cargo, beside, ...hidden];

  expect(profile).toContain('(deny default');
  expect(all.filter((path) => allows(profile, 'file-read*', path))).toEqual([
    ...own,
    cargo,
    beside,
  ]);
  expect(all.filter((path) => allows(profile, 'file-write*', path))).toEqual(own);
});

test('each sandbox may reach its own two ports, and no others', async () => {
  const bench = makeBench();
  for (const port of [40000, 50000]) {
    const profile = await profileOf(await commandLine(bench, port));
    expect(profile.match(/\(allow network(-outbound|\*).*/g)).toEqual([
      `(allow network-outbound (remote ip "localhost:${port}"))`,
      `(allow network-outbound (remote ip "localhost:${port + 1}"))`,
    ]);
  }
});

test("what runs inside gets its own environment, without the library's proxy variables", async () => {
  const bench = makeBench();
  const passThrough = bench.write('sandbox-exec', '#!/bin/sh\nshift 2; exec "$@"');
  const line = (await commandLine(bench, 40000)).replace('/usr/bin/sandbox-exec', passThrough);
  const input = JSON.stringify({ command: ['/usr/bin/env'], env: { ONLY: 'this' } });
  const watched = {
    command: ['/bin/sh', '-c', line],
    env: {},
    cwd: bench.checkout,
    home: bench.home,
    input,
  };

  const started = startWatched(watched, [], new AbortController().signal);

  expect((await started.stdout.toArray()).join('')).toBe('ONLY=this\n');
  expect(await started.exited).toEqual({ exitCode: 0 });
});
