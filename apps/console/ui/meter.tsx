import type { ReactNode } from 'react';

const NEARLY_FULL = 0.8;

/** A picture of a figure that stands beside it in words. */
export function Meter({ used, limit }: { used: number; limit: number }): ReactNode {
  const share = used === 0 ? 0 : Math.min(used / limit, 1);
  return (
    <div aria-hidden="true" className="h-1 overflow-hidden rounded-full bg-line">
      <div
        className={`h-full rounded-full transition-[width] ${share >= NEARLY_FULL ? 'bg-waiting' : 'bg-accent-fill'}`}
        style={{ width: share === 0 ? 0 : `max(${share * 100}%, 3px)` }}
      />
    </div>
  );
}
