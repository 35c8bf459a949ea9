import { Bot } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { Markdown } from './markdown';

const SHOWN_CHARACTERS = 1200;

interface Props {
  agent: string;
  verb?: 'says' | 'asks';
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
          <span className="font-medium text-ink">{agent}</span> {verb} this. It is the agent’s word,
          and was not verified.
        </span>
      </figcaption>
      <blockquote className="[&_p]:whitespace-pre-line">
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
