import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import { plural } from '@countersign/workflows/rules/wording';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Section } from '../ui/page';
import { Code, Sentence } from '../ui/untrusted';
import { formatCount } from '../watch/wording';

const SHOWN_ROWS = 5;

export function Rejections({ rejections, rejected }: RoundView): ReactNode {
  const [whole, setWhole] = useState(false);
  if (rejections.length === 0) return null;
  const shown = whole ? rejections : rejections.slice(0, SHOWN_ROWS);
  const count =
    rejected > rejections.length
      ? `The first ${rejections.length} of ${formatCount(rejected)}`
      : plural(rejections.length, 'row');
  return (
    <Section title="Rejected rows" aside={count}>
      <ul className="panel divide-y text-sm">
        {shown.map(({ source, line, text, excerpt }, place) => (
          <li key={place} className="space-y-0.5 px-3 py-2.5 sm:px-4">
            <p>
              <span className="font-medium">
                {source}, line {line}:
              </span>{' '}
              <Sentence>{text}</Sentence>
            </p>
            <p className="text-muted">
              <Code>{excerpt}</Code>
            </p>
          </li>
        ))}
      </ul>
      {shown.length < rejections.length && (
        <Button size="small" onClick={() => setWhole(true)}>
          Show {plural(rejections.length - shown.length, 'more row')}
        </Button>
      )}
    </Section>
  );
}
