import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  icon: LucideIcon;
  title: string;
  heading?: 'h1' | 'h2';
  children: ReactNode;
}

/** Stands where there is nothing to show, and says what to do next. */
export function Empty({ icon: Icon, title, heading: Title = 'h2', children }: Props): ReactNode {
  return (
    <div className="mx-auto flex max-w-lg flex-col items-center px-4 py-16 text-center">
      <span className="mb-4 rounded-xl border bg-sunken p-2.5 text-muted">
        <Icon className="size-5" />
      </span>
      <Title className="font-semibold text-lg tracking-tight">{title}</Title>
      <div className="mt-1 flex max-w-full flex-col items-center gap-4 text-muted">{children}</div>
    </div>
  );
}
