import type { Dissent } from '@countersign/workflows/protocol/review';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { WordFrame } from '../ui/agent-word';
import { Section } from '../ui/page';
import { Excerpt } from '../ui/points';

type Objection = Omit<Dissent, 'from'>;

/** Challenges, or dissent, under the name of each agent that raised some. */
export function Objections({ objections }: { objections: Objection[] }): ReactNode {
  const numbered = objections.map((objection, index) => ({ ...objection, number: index + 1 }));
  return [...new Set(objections.map(({ agent }) => agent))].map((agent) => (
    <WordFrame key={agent} agent={agent} verb="objects">
      <ul className="space-y-2">
        {numbered
          .filter((objection) => objection.agent === agent)
          .map(({ number, kind, about, claim }) => (
            <li key={number}>
              <p className="text-muted text-xs/5 first-letter:uppercase">
                <span className="font-medium text-waiting">
                  {kind.replace('_', ' ') || 'In its review'}
                </span>
                {about && ` · ${visibleLine(about)}`}
              </p>
              <Excerpt>{claim}</Excerpt>
            </li>
          ))}
      </ul>
    </WordFrame>
  ));
}

export function OpenDissent({ dissent }: { dissent: Dissent[] }): ReactNode {
  if (dissent.length === 0) return null;
  return (
    <Section id="dissent" title="Open dissent" aside="Objections that nothing has settled">
      <div className="space-y-2 text-sm">
        <Objections objections={dissent} />
      </div>
    </Section>
  );
}
