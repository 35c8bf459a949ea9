import { visibleText } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { inViewersZone } from './time';

const SPELLED_OUT = /(<U\+[0-9A-F]{4,6}>)/;
/** Past this many they are still spelled out, but no longer cost an element each. */
const MOST_MARKS = 200;

/** Text that we did not write, with its invisible and direction-changing characters marked. */
export function Untrusted({ children }: { children: string }): ReactNode {
  const visible = visibleText(children);
  if (visible === children) return children;
  const parts = visible.split(SPELLED_OUT);
  if (parts.length > MOST_MARKS * 2) return visible;
  return parts.map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <mark
        key={index}
        title="A character that would be invisible"
        className="rounded-sm border border-waiting/50 bg-waiting-wash px-0.5 font-mono text-[0.85em] text-waiting"
      >
        {part}
      </mark>
    ),
  );
}

/** The same, with its line breaks kept. */
export function Paragraph({
  className = '',
  children,
}: {
  className?: string;
  children: string;
}): ReactNode {
  return (
    <p className={`whitespace-pre-wrap ${className}`}>
      <Untrusted>{children.replaceAll('\r\n', '\n').trim()}</Untrusted>
    </p>
  );
}

/** The same, for a path, a command or an id. */
export function Code({ children }: { children: string }): ReactNode {
  return (
    <code className="text-[0.92em]">
      <Untrusted>{children}</Untrusted>
    </code>
  );
}

/** A sentence of the service's, which names settings and expressions between backticks. */
export function Sentence({ children }: { children: string }): ReactNode {
  return children
    .split(/`([^`]+)`/)
    .map((part, index) =>
      index % 2 === 0 ? (
        <Untrusted key={index}>{inViewersZone(part)}</Untrusted>
      ) : (
        <Code key={index}>{part}</Code>
      ),
    );
}

/** A path may hold even a line break or a tab, and must not pass for one that has a space there. */
export function Path({ children }: { children: string }): ReactNode {
  return <Code>{children.replaceAll('\n', '<U+000A>').replaceAll('\t', '<U+0009>')}</Code>;
}

export function ShortDigest({ children }: { children: string }): ReactNode {
  return (
    <code title={children} className="text-[0.92em]">
      {children.replace('sha256:', '').slice(0, 12)}
    </code>
  );
}
