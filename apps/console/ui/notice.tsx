import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, ToneIcon, toneText, toneWash } from './tone';

interface Props {
  tone: Tone;
  role?: 'alert' | 'status';
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, role, action, children }: Props): ReactNode {
  const Icon = { waiting: TriangleAlert, plain: Info, good: null, bad: null, active: null }[tone];
  const iconClasses = 'mt-0.5 size-4 shrink-0';
  return (
    <div
      role={role}
      className={`flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border px-3 py-2 text-sm ${toneWash[tone]}`}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        {Icon ? (
          <Icon className={`${iconClasses} ${toneText[tone]}`} />
        ) : (
          <ToneIcon tone={tone} className={iconClasses} />
        )}
        <div className="min-w-0">{children}</div>
      </div>
      {action && <div className="ml-6 flex">{action}</div>}
    </div>
  );
}
