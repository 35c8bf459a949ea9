import type { ReactNode } from 'react';

/** Stands in a section that has nothing to show, and says what would fill it. */
export function Nothing({ children }: { children: ReactNode }): ReactNode {
  return <p className="panel p-4 text-muted text-sm">{children}</p>;
}
