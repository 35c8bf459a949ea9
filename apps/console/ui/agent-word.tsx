import { Bot } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { Markdown } from './markdown';

const SHOWN_CHARACTERS = 1200;

const captions = { says: 'says so. Its word was not verified.', asks: 'asks, in its own words:' };

interface Props {
  agent: string;
  verb?: keyof typeof captions;
  children: string;
}

/** What an agent said, framed so that it cannot pass for something that Countersign found. */
export function AgentWord({ agent, verb = 'says', children }: Props): ReactNode {
  const [whole, setWhole] = useState(false);
  const cut = !whole && children.length > SHOWN_CHARACTERS;
  return (
    <figure className="space-y-1.5 rounded-lg border border-line-strong border-dashed px-3 py-2.5">
      <figcaption className="flex gap-1.5 text-muted text-xs">
        <Bot className="size-3.5 shrink-0" />
        <span>
          <span className="font-medium text-ink">{agent}</span> {captions[verb]}
        </span>
      </figcaption>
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
    </figure>
  );
}
