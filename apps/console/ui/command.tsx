import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Button } from './button';

interface Props {
  what?: string;
  children: string;
}

/** A command to type at a terminal, or other text to copy. */
export function Command({ what = 'the command', children }: Props): ReactNode {
  const [copied, setCopied] = useState(false);
  const code = useRef<HTMLElement>(null);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(children);
      setCopied(true);
    } catch {
      // There is no clipboard over plain HTTP. Selected text is the next best thing.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  }

  return (
    <div className="flex items-center gap-2 rounded-md border bg-sunken py-1 pr-1 pl-3 text-left text-ink">
      <code ref={code} className="min-w-0 grow py-1 text-xs/5">
        {children}
      </code>
      <Button
        variant="quiet"
        size="small"
        aria-label={copied ? 'Copied' : `Copy ${what}`}
        onClick={copy}
        onBlur={() => setCopied(false)}
      >
        {copied ? <Check /> : <Copy />}
      </Button>
    </div>
  );
}
