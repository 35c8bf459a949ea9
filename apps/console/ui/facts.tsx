import type { ReactNode } from 'react';

export function Facts({
  className = '',
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  return <dl className={`space-y-1.5 text-sm ${className}`}>{children}</dl>;
}

export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-3">
      <dt className="w-(--fact-label,4.75rem) shrink-0 text-muted">{label}</dt>
      <dd className="min-w-0 flex-1">{children}</dd>
    </div>
  );
}
