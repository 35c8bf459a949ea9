import type { Absentee } from '@countersign/workflows/protocol/arena';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { UserX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Section } from '../ui/page';

const missed: Record<Absentee['barrier'], string> = {
  propose: 'made no Proposal',
  challenge: 'gave no Challenges',
  bid: 'claimed no role',
};

export function Absentees({ absent }: { absent: Absentee[] }): ReactNode {
  if (absent.length === 0) return null;
  // A Receipt holds every round, so one agent may be absent from the same barrier twice.
  const numbered = absent.map((absentee, index) => ({ ...absentee, number: index + 1 }));
  return (
    <Section id="absent" title="Who was absent">
      <ul className="panel divide-y text-sm">
        {numbered.map(({ number, agent, barrier, reason }) => (
          <li key={number} className="flex gap-2.5 px-3 py-2">
            <UserX className="mt-0.5 size-4 shrink-0 text-muted" />
            <div className="min-w-0">
              <p>
                <span className="font-medium">{agent}</span> {missed[barrier]}
              </p>
              <p className="text-muted">{visibleLine(reason, 600)}</p>
            </div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
