import type { ReactNode } from 'react';
import { Fact, Facts } from '../ui/facts';
import { Markdown } from '../ui/markdown';
import { Section } from '../ui/page';
import { Untrusted } from '../ui/untrusted';

interface Props {
  title: string;
  brief: string;
  constraints: string[];
  prefer: string[];
}

function Points({ label, points }: { label: string; points: string[] }): ReactNode {
  if (points.length === 0) return null;
  return (
    <Fact label={label}>
      <ul className="list-disc pl-4 marker:text-muted">
        {[...new Set(points)].map((point) => (
          <li key={point}>
            <Untrusted>{point}</Untrusted>
          </li>
        ))}
      </ul>
    </Fact>
  );
}

export function Brief({ title, brief, constraints, prefer }: Props): ReactNode {
  return (
    <Section id="brief" title="What was asked">
      <div className="panel space-y-2 px-3 py-2.5">
        <p className="font-medium">
          <Untrusted>{title}</Untrusted>
        </p>
        {brief.trim() !== '' && <Markdown>{brief}</Markdown>}
        {constraints.length + prefer.length > 0 && (
          <Facts className="[--fact-label:5.25rem]">
            <Points label="Constraints" points={constraints} />
            <Points label="Preferences" points={prefer} />
          </Facts>
        )}
      </div>
    </Section>
  );
}
