import Link from 'next/link';
import { type ReactNode, type RefObject, useRef, useState } from 'react';
import { useShortcuts } from '../client/use-shortcuts';
import { Keys } from './keys';

interface Cursor {
  list: RefObject<HTMLUListElement | null>;
  /** The place of the row that keys act on. When that row leaves, the next one takes its place. */
  place: number;
  moveTo(place: number): void;
  /** Call when a row gets the focus. */
  mark(place: number): void;
}

/** `j` and `k` move the real focus from row to row, so that screen readers follow. */
export function useRowCursor(ids: string[]): Cursor {
  const list = useRef<HTMLUListElement>(null);
  const [marked, setMarked] = useState<{ id?: string; place: number }>({ place: 0 });
  // The cursor stays with its row when others arrive or leave above it.
  const found = marked.id ? ids.indexOf(marked.id) : -1;
  const place = found >= 0 ? found : Math.min(marked.place, ids.length - 1);
  const linkAt = (at: number): HTMLElement | undefined =>
    list.current?.children[at]?.querySelector('a') ?? undefined;
  const moveTo = (at: number): void => linkAt(Math.max(0, Math.min(at, ids.length - 1)))?.focus();
  useShortcuts({
    j: () => moveTo(place + 1),
    k: () => moveTo(place - 1),
    Enter: () => linkAt(place)?.click(),
  });
  return { list, place, moveTo, mark: (at) => setMarked({ id: ids[at], place: at }) };
}

interface RowProps {
  current: boolean;
  onFocus(): void;
  children: ReactNode;
}

export function Row({ current, onFocus, children }: RowProps): ReactNode {
  return (
    <li
      onFocus={onFocus}
      className={`flex items-center hover:bg-sunken ${current ? 'sm:bg-sunken sm:shadow-[inset_2px_0_var(--color-accent-fill)]' : ''}`}
    >
      {children}
    </li>
  );
}

export function RowLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link
      href={href}
      prefetch={false}
      className="flex min-w-0 flex-1 gap-3 rounded-md px-3 py-2.5 -outline-offset-2 sm:px-4"
    >
      {children}
    </Link>
  );
}

export function KeyHints({ hints }: { hints: [keys: string[], meaning: string][] }): ReactNode {
  return (
    <p className="flex flex-wrap gap-4 text-muted text-xs max-sm:hidden">
      {hints.map(([keys, meaning]) => (
        <span key={meaning} className="flex items-center gap-1">
          <Keys keys={keys} />
          <span className="ml-0.5">{meaning}</span>
        </span>
      ))}
    </p>
  );
}
