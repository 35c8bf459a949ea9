import type { RoundSummary } from '@countersign/workflows/protocol/watch-views';
import { Check, Ellipsis, type LucideIcon, Minus, X } from 'lucide-react';
import type { ReactNode } from 'react';

const marks = {
  verified: { Icon: Check, label: 'verified', look: 'bg-good-mark text-good' },
  unverified: { Icon: X, label: 'unverified', look: 'bg-bad-fill text-on-fill' },
  not_applicable: { Icon: Minus, label: 'not looked at', look: 'bg-line text-muted' },
  pending: { Icon: Ellipsis, label: 'under way', look: 'bg-accent-wash text-accent' },
} satisfies Record<string, { Icon: LucideIcon; label: string; look: string }>;

export type Mark = keyof typeof marks;

/** Of one source, or of the whole Round. */
export function markOf({ findings }: RoundSummary, source?: string): Mark {
  if (!findings) return 'pending';
  if (source === undefined || findings.coverage === 'not_applicable') return findings.coverage;
  return findings.sources.find(({ name }) => name === source)?.status ?? 'not_applicable';
}

export function labelOf(mark: Mark): string {
  return marks[mark].label;
}

/** Each has its own shape. What stands around it says the same in words. */
export function CoverageMark({ mark, size = 'size-5' }: { mark: Mark; size?: string }): ReactNode {
  const { Icon, look } = marks[mark];
  return (
    <span className={`flex shrink-0 items-center justify-center rounded-sm ${size} ${look}`}>
      <Icon className="size-3" strokeWidth={3} />
    </span>
  );
}

export function Legend(): ReactNode {
  return (
    <p className="flex flex-wrap gap-x-3 gap-y-1 text-muted text-xs">
      {(['verified', 'unverified', 'not_applicable'] as const).map((mark) => (
        <span key={mark} className="flex items-center gap-1">
          <CoverageMark mark={mark} size="size-4" /> {labelOf(mark)}
        </span>
      ))}
    </p>
  );
}
