import type { ReactNode } from 'react';

/** Our own words inside a file's frame. */
export function Remark({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3 py-2.5 text-muted text-sm">{children}</p>;
}
