import { Bot } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { Markdown } from './markdown';

const SHOWN_CHARACTERS = 1200;

const captions = {
  says: 'says so. Its word was not verified.',
  asks: 'asks, in its own words:',
  proposes: 'proposes:',
  objects: 'objects:',
  judges: 'judges so. It is an opinion, and no check.',
};

interface Speaker {
  agent: string;
  verb?: keyof typeof captions;
}

/** What an agent said, framed so that it cannot pass for something that Countersign found. */
export function WordFrame({
  agent,
  verb = 'says',
  children,
}: Speaker & { children: ReactNode }): ReactNode {
  return (
    <figure className="space-y-1.5 rounded-lg border border-line-strong border-dashed px-3 py-2.5">
      <figcaption className="flex gap-1.5 text-muted text-xs">
        <Bot className="size-3.5 shrink-0" />
        <span>
          <span className="font-medium text-ink">{agent}</span> {captions[verb]}
        </span>
      </figcaption>
      {children}
    </figure>
  );
}

/** An agent's Markdown. It belongs in a `WordFrame`. */
export function Prose({ children }: { children: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const cut = !whole && children.length > SHOWN_CHARACTERS;
  return (
    <>
      <blockquote className="[&_h3]:text-base [&_p]:whitespace-pre-line">
        <Markdown>
          {cut ? `${children.slice(0, SHOWN_CHARACTERS).toWellFormed()}…` : children}
        </Markdown>
      </blockquote>
      {cut && (
        <Button size="small" onClick={() => setWhole(true)}>
          Show all of it
        </Button>
      )}
    </>
  );
}

export function AgentWord({ children, ...speaker }: Speaker & { children: string }): ReactNode {
  return (
    <WordFrame {...speaker}>
      <Prose>{children}</Prose>
    </WordFrame>
  );
}
