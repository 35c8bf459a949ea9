import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openLogFile } from './log-file';

test('a log keeps its newest lines in two bounded files, across restarts', () => {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-log-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'worker.log');

  for (let line = 10; line < 100; line++) openLogFile(path, 9).write(`${line}\n`);

  expect(readdirSync(folder).sort()).toEqual(['worker.log', 'worker.log.1']);
  expect(readFileSync(`${path}.1`, 'utf8')).toBe('94\n95\n96\n');
  expect(readFileSync(path, 'utf8')).toBe('97\n98\n99\n');
});
