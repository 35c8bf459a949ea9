import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import { actedOn } from '@countersign/workflows/rules/watch/account';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Pager } from '../ui/list-controls';
import { Nothing } from '../ui/nothing';
import { Section } from '../ui/page';
import { formatCount } from '../watch/wording';
import { DecisionRow } from './decision-row';

export const REPORTED_ON_PAGE = 10;

interface Props {
  round: RoundView;
  page: number;
  onPage(page: number): void;
}

export function Reported({ round, page, onPage }: Props): ReactNode {
  const { dryRun, deferred, total, canOperate } = round;
  const count = actedOn(round);
  return (
    <Section
      title={dryRun ? 'What it would report' : 'Reported'}
      aside={count > 0 && plural(count, 'object')}
    >
      {count === 0 && (
        <Nothing>
          Nothing.{' '}
          {total > 0
            ? `It stayed silent on ${plural(total, 'object')}, and says why below.`
            : 'It had no object to decide on.'}
        </Nothing>
      )}
      <ul className="panel divide-y shadow-xs empty:hidden">
        {round.decisions
          .filter(({ chosen }) => chosen !== 'observe')
          .map((decision) => (
            <DecisionRow key={decision.object} round={round} decision={decision} atHand />
          ))}
      </ul>
      <Pager
        list={{ page, update: (change) => onPage(change.page) }}
        more={count > page * REPORTED_ON_PAGE}
        label="Pages of what was reported"
      />
      {deferred > 0 && (
        <p className="text-muted text-sm">{formatCount(deferred)} deferred, to go out later.</p>
      )}
      {count > 0 && !dryRun && !canOperate && (
        <p className="text-muted text-sm">
          To acknowledge, close or mark these, ask an admin for the operator role in this project.
        </p>
      )}
    </Section>
  );
}
