import { expect, test } from 'vitest';
import { createShapeCheck } from './json-shape';

function check(json: string, chunkBytes: number) {
  const look = createShapeCheck();
  const bytes = Buffer.from(json);
  for (let at = 0; at < bytes.length; at += chunkBytes) {
    const refusal = look(bytes.subarray(at, at + chunkBytes));
    if (refusal) throw refusal;
  }
}

const nested = (levels: number) => `${'['.repeat(levels)}${']'.repeat(levels)}`;

test('lets the deepest definition through, and any brackets in a text, however it is cut', () => {
  const text = JSON.stringify(`\\"${'[{,'.repeat(100)}\\`);
  const json = `{"text": ${text}, "definitions": [${nested(64)}, ${nested(64)}]}`;
  expect(() => check(json, 1)).not.toThrow();
  expect(() => check(`[${text}, ${nested(70)}]`, 1)).toThrow('limit of 64 levels');
});

test('counts values over all the chunks', () => {
  expect(() => check(`[${'0,'.repeat(1_999_999)}0]`, 65_536)).not.toThrow();
  expect(() => check(`[${'0,'.repeat(2_000_000)}0]`, 65_536)).toThrow('2,000,000 values');
});
