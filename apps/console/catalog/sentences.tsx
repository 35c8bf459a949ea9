import type { ReactNode } from 'react';
import { Untrusted } from '../ui/untrusted';

/** A bulleted list of text that we may not have written. */
export function Sentences({ children }: { children: string[] }): ReactNode {
  return (
    <ul className="wrap-anywhere list-disc space-y-1 pl-5 text-sm marker:text-muted">
      {children.map((sentence, place) => (
        <li key={place}>
          <Untrusted>{sentence}</Untrusted>
        </li>
      ))}
    </ul>
  );
}
