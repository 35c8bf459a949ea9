import type { Definition } from '@countersign/workflows/protocol/definitions';
import type { Change } from '@countersign/workflows/protocol/gate';
import { diffLines } from 'diff';
import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { Section } from '../ui/page';
import { Untrusted } from '../ui/untrusted';

// Past this many edits, showing all of both is as readable, and cannot freeze the page.
const MOST_EDITS = 2000;

const washes = { '+': 'bg-good-wash', '-': 'bg-bad-wash', ' ': '' };

function yamlOf(definition: Definition | null): string {
  if (!definition) return '';
  const { kind, version, project, name, ...fields } = definition;
  return stringify({ kind, name, ...fields }, { lineWidth: 0, aliasDuplicateObjects: false });
}

function linesOf({ before, after }: Change): { sign: keyof typeof washes; text: string }[] {
  const [old, now] = [yamlOf(before), yamlOf(after)];
  const parts = diffLines(old, now, { maxEditLength: MOST_EDITS }) ?? [
    { added: false, removed: true, value: old },
    { added: true, removed: false, value: now },
  ];
  return parts.flatMap(({ added, removed, value }) => {
    const unlessAdded = removed ? '-' : ' ';
    const sign = added ? '+' : unlessAdded;
    return value
      .split('\n')
      .slice(0, -1)
      .map((text) => ({ sign, text }));
  });
}

function OneChange({ change }: { change: Change }): ReactNode {
  const lines = linesOf(change).map((line, number) => ({ ...line, number }));
  return (
    <li className="panel divide-y overflow-clip text-sm">
      <p className="px-3 py-2">
        <span className="font-medium">
          {change.kind} {change.name}
        </span>{' '}
        <span className="text-muted">{change.change}</span>
      </p>
      <div className="py-1 font-mono text-xs/5">
        {lines.map(({ sign, text, number }) => (
          <div key={number} className={`flex gap-2 px-3 ${washes[sign]}`}>
            <span className="w-2 shrink-0 select-none">{sign}</span>
            <span className="wrap-anywhere min-w-0 whitespace-pre-wrap">
              <Untrusted>{text}</Untrusted>
            </span>
          </div>
        ))}
      </div>
    </li>
  );
}

export function DefinitionDiff({ changes }: { changes: Change[] }): ReactNode {
  return (
    <Section title="The definitions">
      <ul className="space-y-3">
        {changes.map((change) => (
          <OneChange key={`${change.kind}/${change.name}`} change={change} />
        ))}
      </ul>
    </Section>
  );
}
