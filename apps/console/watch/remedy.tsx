import type { Backtest, Parameter, Suggestion } from '@countersign/workflows/protocol/suggestion';
import { listed, plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Fact, Facts } from '../ui/facts';
import { Excerpt } from '../ui/points';
import { Code, Sentence } from '../ui/untrusted';

const SHOWN_OBJECTS = 20;

interface TuningProps {
  parameters: Parameter[];
  backtest: Backtest;
}

function Tuning({ parameters, backtest }: TuningProps): ReactNode {
  const { rounds, reportsBefore, reportsAfter, noise, noiseRemoved, useful, usefulLost, dropped } =
    backtest;
  return (
    <>
      <Fact label="Change">
        {parameters.map(({ path, before, after }) => (
          <p key={path}>
            <Code>{path}</Code> from {before} to <span className="font-medium">{after}</span>
          </p>
        ))}
      </Fact>
      <Fact label="Backtest">
        <p>
          On {plural(rounds, 'recorded Round')}: {plural(reportsBefore, 'report')} before,{' '}
          <span className="font-medium">{reportsAfter} after</span>
        </p>
        <p>
          Removes {noiseRemoved} of {noise} marked noise
        </p>
        <p className={usefulLost > 0 ? 'font-medium text-bad' : ''}>
          {useful === 0
            ? 'No report is marked useful'
            : `Loses ${usefulLost} of ${useful} marked useful`}
        </p>
      </Fact>
      {dropped.length > 0 && (
        <Fact label="Drops">
          <Excerpt>{listed(dropped, SHOWN_OBJECTS)}</Excerpt>
        </Fact>
      )}
    </>
  );
}

/** What a suggestion would do and why, the same on the Watch's page and at its gate. */
export function Remedy({ gap, remedy }: Pick<Suggestion, 'gap' | 'remedy'>): ReactNode {
  return (
    <Facts>
      <Fact label="Because">
        <Sentence>{gap.text}</Sentence>
      </Fact>
      {remedy.kind === 'parameter' ? (
        <Tuning {...remedy} />
      ) : (
        <>
          <Fact label="Starts">
            A Goal with this brief{remedy.agent && `, for ${remedy.agent}`}. The Watch stays as it
            is.
          </Fact>
          <Fact label="Brief">
            <Excerpt>{remedy.brief}</Excerpt>
          </Fact>
        </>
      )}
    </Facts>
  );
}
