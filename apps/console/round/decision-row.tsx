import type { WatchDecision } from '@countersign/workflows/protocol/round';
import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import { captionOf } from '@countersign/workflows/rules/watch/caption';
import type { ReactNode } from 'react';
import { Disclosure } from '../ui/disclosure';
import { Badge } from '../ui/tone';
import { Sentence, Untrusted } from '../ui/untrusted';
import { ObjectActions } from '../watch/object-actions';
import { objectStates } from '../watch/wording';
import { Grounds } from './grounds';
import { verdictOf } from './wording';

interface Props {
  /** The page of the Round that holds this decision. */
  round: RoundView;
  decision: WatchDecision;
  /** Whether it offers acknowledge, close and the marks. */
  atHand: boolean;
}

export function DecisionRow({ round, decision, atHand }: Props): ReactNode {
  const item = round.objects.find(({ object }) => object === decision.object);
  const caption = captionOf(decision);
  const actions = item && round.canOperate && (
    <ObjectActions watch={{ project: round.project, name: round.watch }} item={item} />
  );
  return (
    <li className={`px-3 sm:px-4 ${atHand ? 'space-y-1.5 py-2.5' : 'space-y-0.5 pt-2 pb-1'}`}>
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 grow flex-wrap items-baseline gap-x-2.5">
          <h3 className="min-w-0 font-semibold">
            <Untrusted>{decision.object}</Untrusted>
          </h3>
          {caption && (
            <p className="line-clamp-2 min-w-0 text-sm">
              <Untrusted>{caption}</Untrusted>
            </p>
          )}
        </div>
        {item && (
          <span title="As it stands now" className="flex">
            <Badge {...objectStates[item.status]} />
          </span>
        )}
      </div>
      <p className="text-muted text-sm">
        <span className={decision.chosen === 'observe' ? '' : 'font-medium text-ink'}>
          {verdictOf(decision)}.
        </span>{' '}
        <Sentence>{decision.why}</Sentence>
      </p>
      {atHand && actions}
      <Disclosure label="Why, and why not otherwise">
        <div className="space-y-2">
          <Grounds decision={decision} />
          {!atHand && actions}
        </div>
      </Disclosure>
    </li>
  );
}
