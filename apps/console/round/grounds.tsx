import type { WatchDecision } from '@countersign/workflows/protocol/round';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Values } from '../pipeline/values';
import { Fact, Facts } from '../ui/facts';
import { Part } from '../ui/page';
import { Time } from '../ui/time';
import { ToneIcon } from '../ui/tone';
import { Code, Sentence, Untrusted } from '../ui/untrusted';
import { formatScore } from '../watch/wording';
import { courseLabels, gateLabel } from './wording';

function Dimensions({ dimensions }: WatchDecision): ReactNode {
  if (dimensions.length === 0) return <p className="text-muted">The Watch scores nothing.</p>;
  return (
    <ul className="space-y-1.5">
      {dimensions.map(({ name, weight, value, missing, note }) => (
        <li key={name}>
          {name}{' '}
          <span className="font-medium tabular-nums">
            {value === null ? 'missing' : formatScore(value)}
          </span>{' '}
          <span className="text-muted">
            {value === null ? `so its weight of ${weight} drops out` : `at weight ${weight}`}
            {(missing ?? note) && <Untrusted>{` (${missing ?? note})`}</Untrusted>}
          </span>
          {value !== null && (
            <div aria-hidden="true" className="mt-0.5 h-1 rounded-full bg-line">
              <div
                className="h-full rounded-full bg-accent-fill"
                style={{ width: `${value * 100}%` }}
              />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}

function Gates({ gates }: WatchDecision): ReactNode {
  if (gates.length === 0) return <p className="text-muted">It reached no level, and so no gate.</p>;
  return (
    <ul className="space-y-0.5">
      {gates.map(({ gate, passed }) => (
        <li key={gate} className="flex gap-1.5">
          <ToneIcon tone={passed ? 'good' : 'bad'} className="mt-0.75 size-3.5" />
          <span>
            <span className={passed ? 'sr-only' : 'font-medium'}>
              {passed ? 'Passed: ' : 'Not passed: '}
            </span>
            {gateLabel(gate)}
          </span>
        </li>
      ))}
    </ul>
  );
}

function Ruling({ reason, score, threshold, budget, redLines }: WatchDecision): ReactNode {
  return (
    <Facts>
      <Fact label="Reason">
        <Code>{reason}</Code>
      </Fact>
      <Fact label="Score">{score === null ? 'None' : formatScore(score)}</Fact>
      {threshold !== null && <Fact label="Threshold">{formatScore(threshold)}</Fact>}
      {redLines.map(({ when, level }) => (
        <Fact key={`${level} ${when}`} label="Red line">
          <Code>{when}</Code> sets {level}
        </Fact>
      ))}
      <Fact label="Budget">
        {budget.before === null
          ? 'No daily limit'
          : `${plural(budget.before, 'report')} left before, ${budget.after} after`}
      </Fact>
    </Facts>
  );
}

/** All that a decision rests on. */
export function Grounds({ decision }: { decision: WatchDecision }): ReactNode {
  const { options, record, records, sources } = decision;
  return (
    <div className="grid grid-cols-1 gap-x-6 gap-y-3 rounded-md bg-sunken p-3 text-sm md:grid-cols-2">
      <Part title="Dimensions">
        <Dimensions {...decision} />
      </Part>
      <Part title="Ruling">
        <Ruling {...decision} />
      </Part>
      <Part title="Options">
        <ul className="space-y-1">
          {options.map(({ option, chosen, why }) => (
            <li key={option} className={chosen ? '' : 'text-muted'}>
              <span className="font-medium text-ink">{courseLabels[option]}</span>{' '}
              {chosen ? 'was chosen.' : 'lost.'} <Sentence>{why}</Sentence>
            </li>
          ))}
        </ul>
      </Part>
      <Part title="Hard gates">
        <Gates {...decision} />
      </Part>
      <div className="md:col-span-2">
        <Part title="The record that decided">
          <p className="text-muted">
            {record.source}, line {record.line}, <Time at={record.time} format="short" />,
            confidence {formatScore(record.confidence)}
            {records > 1 && `. One of ${plural(records, 'record')}, from ${sources.join(', ')}`}
          </p>
          <Values of={record.data} />
        </Part>
      </div>
    </div>
  );
}
