import {
  CircleCheck,
  CircleDot,
  CircleMinus,
  CircleX,
  LoaderCircle,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';

/** The states that colour can mean. Each has its own shape too, for those who see no colour. */
export type Tone = 'plain' | 'good' | 'bad' | 'waiting' | 'active';

export interface State {
  tone: Tone;
  label: string;
}

export const toneText: Record<Tone, string> = {
  plain: 'text-muted',
  good: 'text-good',
  bad: 'text-bad',
  waiting: 'text-waiting',
  active: 'text-accent',
};

export const toneWash: Record<Tone, string> = {
  plain: 'border-line bg-sunken',
  good: 'border-good/25 bg-good-wash',
  bad: 'border-bad/25 bg-bad-wash',
  waiting: 'border-waiting/25 bg-waiting-wash',
  active: 'border-accent/25 bg-accent-wash',
};

const icons: Record<Tone, LucideIcon> = {
  plain: CircleMinus,
  good: CircleCheck,
  bad: CircleX,
  waiting: CircleDot,
  active: LoaderCircle,
};

export function ToneIcon({
  tone,
  className = 'size-4',
}: {
  tone: Tone;
  className?: string;
}): ReactNode {
  const Icon = icons[tone];
  const motion = tone === 'active' ? 'motion-safe:animate-spin' : '';
  return <Icon className={`shrink-0 ${toneText[tone]} ${motion} ${className}`} />;
}

export function Badge({ tone, label }: State): ReactNode {
  return (
    <span
      className={`inline-flex h-5.5 shrink-0 items-center gap-1 whitespace-nowrap rounded-full border pr-2 pl-1.5 font-medium text-xs ${toneWash[tone]} ${toneText[tone]}`}
    >
      <ToneIcon tone={tone} className="size-3" />
      {label}
    </span>
  );
}
