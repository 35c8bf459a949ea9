import type { ReactNode } from 'react';

export function Keys({ keys }: { keys: readonly string[] }): ReactNode {
  return (
    <span className="inline-flex shrink-0 gap-1 font-normal text-muted text-xs">
      {keys.map((key, place) => (
        <kbd
          key={place}
          className="min-w-5 rounded-sm border border-line-strong bg-panel px-1 py-px text-center font-sans"
        >
          {key}
        </kbd>
      ))}
    </span>
  );
}
