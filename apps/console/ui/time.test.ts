import { expect, it } from 'vitest';
import { formatTime, inViewersZone } from './time';

const at = '2026-03-01T20:00:00.000Z';

it("rewords the service's moments, and leaves what is quoted or no moment", () => {
  expect(inViewersZone(`It was due at ${at}, and`)).toBe(
    `It was due at ${formatTime(at, 'full')}, and`,
  );
  for (const kept of [`The row says "${at}".`, at.replace('-03-', '-13-')]) {
    expect(inViewersZone(kept)).toBe(kept);
  }
});
