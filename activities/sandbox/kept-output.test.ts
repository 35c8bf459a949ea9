import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createKeptOutput } from './kept-output';

test('keeps all that fits, or else the start, the end and an exact count of the rest', () => {
  const chunks = fc.array(
    fc.string({ unit: fc.constantFrom('a', 'é', '😀', ' ', '\n'), maxLength: 300 }),
    { maxLength: 30, size: 'max' },
  );
  fc.assert(
    fc.property(chunks, (pieces) => {
      const kept = createKeptOutput(400);
      for (const piece of pieces) kept.add(piece);
      const whole = pieces.join('');
      const size = Buffer.byteLength(whole);

      expect(kept.totalBytes()).toBe(size);
      expect(Buffer.byteLength(kept.text())).toBeLessThanOrEqual(400);
      if (size <= 400) {
        expect(kept.text()).toBe(whole);
        return;
      }
      const [start, cut, end] = kept.text().split(/\n\[… (\d+) bytes cut …\]\n/);
      expect(whole.startsWith(start) && whole.endsWith(end)).toBe(true);
      expect(Buffer.byteLength(end)).toBeGreaterThan(80);
      expect(Buffer.byteLength(start + end) + Number(cut)).toBe(size);
    }),
    { seed: 9, numRuns: 200 },
  );
});

test('never keeps half of a secret, which the scrubber would not know', () => {
  const secret = 'sk-0123456789abcdef';
  const kept = createKeptOutput(400);
  kept.add(`${secret} `.repeat(100));
  const words = kept
    .text()
    .replace(/\[….*…\]/, '')
    .trim()
    .split(/\s+/);
  expect(new Set(words)).toEqual(new Set([secret]));
});
