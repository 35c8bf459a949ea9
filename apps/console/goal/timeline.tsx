import type { TimelineEntry } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Section } from '../ui/page';
import { formatTime, Time } from '../ui/time';

const dots: Record<TimelineEntry['tone'], string> = {
  plain: 'bg-line-strong',
  good: 'bg-good',
  bad: 'bg-bad',
  waiting: 'bg-waiting',
};

const SHOWN_ENTRIES = 30;

export function Timeline({ entries: all }: { entries: TimelineEntry[] }): ReactNode {
  const [whole, setWhole] = useState(false);
  const entries = whole ? all : all.slice(-SHOWN_ENTRIES);
  const earlier = all.length > entries.length && (
    <Button size="small" onClick={() => setWhole(true)}>
      Show {plural(all.length - entries.length, 'earlier line')}
    </Button>
  );
  const days = entries.map(({ at }) => formatTime(at, 'day'));
  return (
    <Section title="Timeline" aside={earlier}>
      <ol className="panel px-3 py-2 text-sm">
        {entries.map(({ sequence, at, text, tone }, index) => (
          <li key={sequence}>
            {days[index] !== days[index - 1] && (
              <p className="py-1 font-medium text-muted text-xs">{days[index]}</p>
            )}
            <div className="flex gap-2.5 py-0.5">
              <span className="w-14 shrink-0 text-muted text-xs/5 tabular-nums">
                <Time at={at} format="clock" />
              </span>
              <span className={`mt-1.75 size-1.5 shrink-0 rounded-full ${dots[tone]}`} />
              <p className="min-w-0">{text}</p>
            </div>
          </li>
        ))}
      </ol>
    </Section>
  );
}
