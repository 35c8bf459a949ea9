import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Its content is not rendered, and so fetches nothing, until it is opened. */
export function Disclosure({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <div className="print:hidden">
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="-ml-0.5 flex min-h-6 items-center gap-0.5 rounded-sm text-left text-muted text-sm hover:text-ink"
      >
        <ChevronRight className={`size-3.5 shrink-0 ${open ? 'rotate-90' : ''}`} />
        {label}
      </button>
      {open && <div className="mt-1.5">{children}</div>}
    </div>
  );
}
