import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { useText } from '../client/use-text';
import { Disclosure } from './disclosure';
import { Pending } from './pending';
import { Untrusted } from './untrusted';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
const COLOUR_CODES = /\u001b\[[\d;]*m/g;
const NEAR_END_PX = 24;

/** What a program printed. It opens at its end, and follows it unless the reader scrolls away. */
export function Output({ label, children }: { label: string; children: string }): ReactNode {
  const box = useRef<HTMLElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  });
  return (
    <section
      ref={box}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
      className="max-h-80 overflow-y-auto rounded-md border bg-sunken px-3 py-2"
    >
      <pre className="whitespace-pre-wrap text-xs/5">
        <Untrusted>
          {children.replace(COLOUR_CODES, '').replaceAll('\r\n', '\n').trimEnd()}
        </Untrusted>
      </pre>
    </section>
  );
}

interface KeptProps {
  goalId: string;
  digest: string;
}

function Fetched({ goalId, digest }: KeptProps): ReactNode {
  const { text, ...state } = useText(goalId, digest);
  if (text === undefined) return <Pending what="the output" {...state} />;
  if (text.trim() === '') return <p className="text-muted text-sm">It printed nothing.</p>;
  return <Output label="Output">{text}</Output>;
}

/** A turn's or a check's kept output, fetched when it is asked for. */
export function KeptOutput(props: KeptProps): ReactNode {
  return (
    <Disclosure label="Output">
      <Fetched {...props} />
    </Disclosure>
  );
}
