import type { ReactNode } from 'react';

/** A tick on a signature line. */
export function Logo({ className }: { className: string }): ReactNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true" className={`shrink-0 ${className}`}>
      <rect width="24" height="24" rx="6" className="fill-accent-fill" />
      <path
        d="m7 10.5 3.2 3.2L17 6.8M6.5 17.5h11"
        className="fill-none stroke-2 stroke-on-fill"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
