import { plural } from '@countersign/workflows/rules/wording';
import { type ReactNode, useState } from 'react';
import { Button } from './button';
import { Paragraph } from './untrusted';

const SHOWN_POINTS = 5;
const SHOWN_CHARACTERS = 500;

/** An agent's plain text. A long one opens with its start. */
export function Excerpt({ children }: { children: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  if (whole || children.length <= SHOWN_CHARACTERS) return <Paragraph>{children}</Paragraph>;
  return (
    <>
      <Paragraph className="print:hidden">
        {`${children.slice(0, SHOWN_CHARACTERS).toWellFormed()}…`}
      </Paragraph>
      <Paragraph className="hidden print:block">{children}</Paragraph>
      <Button size="small" className="my-1" onClick={() => setWhole(true)}>
        Show all of it
      </Button>
    </>
  );
}

/** An agent's list, which may be any length. */
export function Points({ points }: { points: string[] }): ReactNode {
  const [whole, setWhole] = useState(false);
  const distinct = [...new Set(points)];
  const left = whole ? 0 : distinct.length - SHOWN_POINTS;
  if (distinct.length === 0) return null;
  return (
    <>
      <ul className="list-disc space-y-0.5 pl-4 marker:text-muted">
        {distinct.map((point, index) => (
          <li
            key={point}
            className={left > 0 && index >= SHOWN_POINTS ? 'hidden print:list-item' : ''}
          >
            <Excerpt>{point}</Excerpt>
          </li>
        ))}
      </ul>
      {left > 0 && (
        <Button size="small" className="mt-1" onClick={() => setWhole(true)}>
          Show {plural(left, 'more point')}
        </Button>
      )}
    </>
  );
}
