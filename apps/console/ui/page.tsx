import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { scrollIfLinked } from '../client/scroll-if-linked';

export function PageTitle({ children }: { children: string }): ReactNode {
  return <title>{`${visibleLine(children, 80)} · Countersign`}</title>;
}

interface PageProps {
  title: string;
  className?: string;
  children: ReactNode;
}

export function Page({ title, className = 'pb-16', children }: PageProps): ReactNode {
  return (
    <main
      id="content"
      className={`mx-auto max-w-6xl px-4 pt-3 sm:px-6 sm:pt-6 print:p-0 ${className}`}
    >
      <PageTitle>{title}</PageTitle>
      {children}
    </main>
  );
}

export function Heading({
  className = '',
  children,
}: {
  className?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <h1 className={`font-semibold text-lg/6 tracking-tight sm:text-[1.375rem]/8 ${className}`}>
      {children}
    </h1>
  );
}

interface SectionProps {
  title: string;
  id?: string;
  /** Beside the title: a count, or controls. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, id, aside, children }: SectionProps): ReactNode {
  return (
    <section
      ref={scrollIfLinked}
      id={id}
      aria-label={title}
      className="min-w-0 scroll-mt-4 space-y-2.5"
    >
      <div className="flex break-after-avoid flex-wrap items-center justify-between gap-x-3">
        <h2 className="font-semibold text-[0.9375rem] tracking-tight">{title}</h2>
        {aside && <div className="flex items-center gap-3 text-muted text-sm">{aside}</div>}
      </div>
      {children}
    </section>
  );
}

interface PartProps {
  title: string;
  className?: string;
  children: ReactNode;
}

/** A titled piece of a card. */
export function Part({ title, className = 'min-w-0 space-y-1', children }: PartProps): ReactNode {
  return (
    <div className={className}>
      <h4 className="font-semibold text-[0.6875rem] text-muted uppercase tracking-wider">
        {title}
      </h4>
      {children}
    </div>
  );
}
