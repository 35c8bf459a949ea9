import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { provideBubblewrap } from './bubblewrap';
import { cached, type Download, fetchFirst } from './cache';

beforeEach(() => {
  const cache = mkdtempSync(join(tmpdir(), 'countersign-cache-'));
  vi.stubEnv('COUNTERSIGN_CACHE', cache);
  return () => {
    vi.unstubAllEnvs();
    rmSync(cache, { recursive: true });
  };
});

function download(name: string, file: string, failure?: string): Download {
  const install = vi.fn(async (folder: string) => {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, file), '');
    if (failure) throw new Error(failure);
  });
  return { name, title: name, install };
}

test('homes that start together fetch a program once', async () => {
  const tool = download('tool', 'program');
  await Promise.all([1, 2, 3].map(() => fetchFirst([tool], () => {})));
  expect(tool.install).toHaveBeenCalledTimes(1);
  expect(cached(tool)).not.toBeNull();
});

test('half a download is never used, and the next source is tried', async () => {
  const [broken, second] = [download('tool', 'half', 'cut off'), download('other', 'program')];
  const said: string[] = [];
  await fetchFirst([broken, second], (line) => said.push(line));
  expect(said).toContain('Could not fetch tool: cut off');
  expect(cached(broken)).toBeNull();
  expect(cached(second)).not.toBeNull();

  const again = download('tool', 'program');
  await fetchFirst([again], () => {});
  expect(readdirSync(`${cached(again)}`).sort()).toEqual(['.complete', 'program']);
});

test.runIf(process.platform === 'linux')('a missing bubblewrap is only a warning', async () => {
  vi.stubEnv('PATH', '');
  vi.stubEnv('COUNTERSIGN_BWRAP', '');
  const said: string[] = [];
  expect(await provideBubblewrap((line) => said.push(line))).toBeNull();
  expect(said.at(-1)).toMatch(/^Warning: bubblewrap is missing.*apt install bubblewrap/);
});
