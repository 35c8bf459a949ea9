import type { Handoff } from '@countersign/workflows/protocol/contract';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { Prose, WordFrame } from '../ui/agent-word';
import { Points } from '../ui/points';

export function HandoffWords({ handoff }: { handoff: Handoff }): ReactNode {
  const { role, agent, turn, summary, citations } = handoff;
  return (
    <div className="space-y-1">
      <p className="text-muted text-xs/5">
        Handoff of the {visibleLine(role, 80)}, in turn {turn}
      </p>
      <WordFrame agent={agent}>
        <Prose>{summary}</Prose>
        {citations.length > 0 && <p className="text-muted text-xs/5">It cites</p>}
        <Points points={citations} />
      </WordFrame>
    </div>
  );
}
