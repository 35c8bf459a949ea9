import { mkdir, symlink, truncate, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { SECRET, serve, sourceBench, window } from '@countersign/test/harness/sources';
import { limits } from '@countersign/workflows/protocol/limits';
import { describe, expect, test } from 'vitest';

const fault = (code: string, words: string) => ({
  shortcoming: { code, text: expect.stringContaining(words) },
});

describe('a file', () => {
  test('gives its rows and its age, also gzipped', async () => {
    const { folder, collect } = sourceBench();
    const file = join(folder, 'a.csv.gz');
    await writeFile(file, gzipSync('id\na\n'));
    await utimes(file, new Date(window.from), new Date(window.from));
    expect(await collect({ file })).toMatchObject({
      rows: [{ line: 2, data: { id: 'a' } }],
      shortcoming: null,
      table: true,
      modifiedAt: window.from,
    });
  });

  test('that is missing, a folder, too large or in the data folder is named', async () => {
    const { folder, home, collect } = sourceBench();
    const [file, link] = [join(folder, 'a.csv'), join(folder, 'link.csv')];
    expect(await collect({ file })).toMatchObject(fault('down', `${file} is not there`));
    expect(await collect({ file: folder })).toMatchObject(fault('down', 'is a folder'));
    await writeFile(file, '');
    await truncate(file, limits.sourceBytes + 1);
    expect(await collect({ file })).toMatchObject(fault('too_large', '100 MB'));
    await mkdir(home.root);
    await writeFile(join(home.root, 'a.csv'), 'id\na\n');
    await symlink(join(home.root, 'a.csv'), link);
    expect(await collect({ file: link })).toMatchObject({
      rows: [],
      ...fault('down', 'data folder'),
    });
  });
});

describe('a command', () => {
  test('has its script, its variables and the window, and its secret is kept out of the rows', async () => {
    const { folder, collect } = sourceBench();
    const script = join(folder, 'my scan.sh');
    await writeFile(script, 'echo from,to,since,key; echo "$WINDOW_FROM,$WINDOW_TO,$SINCE,$KEY"');
    const env = { KEY: { env: 'TOKEN' }, SINCE: ['$', '{{ window.from }}'].join('') };
    const { rows } = await collect({ command: `sh '${script}' | cat`, env });
    expect(rows).toEqual([
      { line: 2, data: { ...window, since: window.from, key: 'Bearer [secret]' } },
    ]);
  });

  test('gives no rows if it fails, is slow or prints too much', async () => {
    const { collect } = sourceBench();
    const failed = await collect({
      command: 'echo id; echo a; echo "bad $KEY" >&2; exit 3',
      env: { KEY: { env: 'TOKEN' } },
    });
    expect(failed).toMatchObject({ rows: [], ...fault('down', 'exited with 3 (bad [secret])') });
    expect(JSON.stringify(failed)).not.toContain(SECRET);
    expect(await collect({ command: 'echo id; sleep 60', timeout: '200ms' })).toMatchObject(
      fault('timeout', '200ms'),
    );
    expect(await collect({ command: ['yes'] })).toMatchObject(fault('too_large', '100 MB'));
    expect(await collect({ command: ['true'] })).toMatchObject({ rows: [], shortcoming: null });
  });

  test('reaches only the hosts under `network`', async () => {
    const { collect } = sourceBench();
    const { url, requests } = await serve((_, response) => response.end('[{"id":1}]'));
    const command = ['curl', '-fsS', url];
    expect(await collect({ command })).toMatchObject(fault('down', '`network`'));
    expect(requests).toEqual([]);
    expect(await collect({ command, network: [new URL(url).host] })).toMatchObject({
      rows: [{ data: { id: 1 } }],
    });
  });
});
