import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Heading } from '../ui/page';
import { Badge, type State } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';

interface Props {
  parent: { href: string; label: string };
  project: string;
  state: State;
  title: string;
  about: ReactNode;
  /** Buttons. */
  children?: ReactNode;
}

export function Header({ parent, project, state, title, about, children }: Props): ReactNode {
  return (
    <header className="mb-4 flex flex-wrap items-end justify-between gap-3 sm:mb-5">
      <div className="min-w-0 flex-1 basis-80 space-y-1 sm:space-y-2">
        <div className="flex flex-wrap items-center gap-1 text-muted text-sm">
          <Link href={parent.href} prefetch={false} className="link">
            {parent.label}
          </Link>
          <ChevronRight className="size-3.5" />
          {project !== DEFAULT_PROJECT && <span className="mr-1.5">in {project}</span>}
          <span role="status" className="flex">
            <Badge {...state} />
          </span>
        </div>
        <Heading>{title}</Heading>
        {about && (
          <p className="text-muted text-sm">
            {typeof about === 'string' ? <Untrusted>{about}</Untrusted> : about}
          </p>
        )}
      </div>
      <div className="flex flex-wrap gap-2 empty:hidden">{children}</div>
    </header>
  );
}
