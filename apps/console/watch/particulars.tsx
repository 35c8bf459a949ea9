import type { Watch } from '@countersign/workflows/protocol/watch';
import type { WatchView } from '@countersign/workflows/protocol/watch-views';
import { plural } from '@countersign/workflows/rules/wording';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { pipelinePath } from '../pipeline/addresses';
import { Command } from '../ui/command';
import { Fact, Facts } from '../ui/facts';
import { Section } from '../ui/page';
import { Due, Time } from '../ui/time';
import { Code } from '../ui/untrusted';

function Duty({ watch }: { watch: WatchView }): ReactNode {
  const { schedule, nextRunAt, spentToday, definition } = watch;
  const { calendar, attention, timezone = 'UTC' } = definition;
  return (
    <Facts>
      <Fact label="Runs">{schedule}</Fact>
      {nextRunAt && (
        <Fact label="Next">
          <Time at={nextRunAt} format="short" />, <Due at={nextRunAt} />
        </Fact>
      )}
      {calendar && (
        <Fact label="Calendar">
          {calendar.days?.join(', ') ?? 'Every day'} {calendar.hours} ({timezone})
          {calendar.except && `, but for ${plural(calendar.except.length, 'date')}`}
        </Fact>
      )}
      <Fact label="Today">
        {plural(spentToday, 'report')}
        {attention?.perDay !== undefined && ` of ${attention.perDay}`}
      </Fact>
      {attention?.quiet && (
        <Fact label="Quiet">
          {attention.quiet} ({timezone})
        </Fact>
      )}
      {attention?.cooldown && <Fact label="Cooldown">{attention.cooldown}</Fact>}
    </Facts>
  );
}

function Levels({ project, levels, act, always }: Watch): ReactNode {
  const ladder = Object.entries(levels).sort(([, a], [, b]) => b - a);
  return (
    <ul className="space-y-2 text-sm">
      {ladder.map(([level, threshold]) => {
        const { notify, playbook } = act[level] ?? {};
        return (
          <li key={level}>
            <span className="font-medium">{level}</span> from {threshold}
            <div className="text-muted">
              {notify && <p>Tells {notify}</p>}
              {playbook && (
                <p>
                  Starts{' '}
                  <Link
                    href={pipelinePath('playbook', { project, name: playbook })}
                    prefetch={false}
                    className="link"
                  >
                    {playbook}
                  </Link>
                </p>
              )}
              {!notify && !playbook && <p>Only recorded</p>}
              {always
                .filter((line) => line.level === level)
                .map(({ when }) => (
                  <p key={when}>
                    Red line: <Code>{when}</Code>
                  </p>
                ))}
            </div>
          </li>
        );
      })}
    </ul>
  );
}

export function Particulars({ watch }: { watch: WatchView }): ReactNode {
  return (
    <div className="space-y-6">
      <Section title="Duty">
        <Duty watch={watch} />
      </Section>
      <Section title="Sources">
        <ul className="space-y-2 text-sm">
          {watch.sources.map(({ name, kind, lookup, optional, hookUrl }) => (
            <li key={name} className="space-y-1">
              <p>
                <span className="font-medium">{name}</span>{' '}
                <span className="text-muted">
                  {[kind, lookup && 'lookup', optional && 'optional'].filter(Boolean).join(', ')}
                </span>
              </p>
              {hookUrl && <Command what={`the webhook address of ${name}`}>{hookUrl}</Command>}
            </li>
          ))}
        </ul>
      </Section>
      <Section title="Levels">
        <Levels {...watch.definition} />
      </Section>
    </div>
  );
}
