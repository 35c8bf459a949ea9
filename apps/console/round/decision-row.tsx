import type { WatchDecision } from '@countersign/workflows/protocol/round';
import type { RoundView } from '@countersign/workflows/protocol/watch-views';
import type { ReactNode } from 'react';
import { Disclosure } from '../ui/disclosure';
import { Badge } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { ObjectActions } from '../watch/object-actions';
import { objectStates } from '../watch/wording';
import { Grounds } from './grounds';
import { verdictOf } from './wording';

/** An id alone tells a reader little. These are the fields in which sources say what a row is. */
const TELLING_FIELDS = ['title', 'summary', 'name', 'message', 'description'];

function captionOf({ object, record }: WatchDecision): string | undefined {
  return TELLING_FIELDS.map((field) => record.data[field]).find(
    (value): value is string =>
      typeof value === 'string' && value.trim() !== '' && value !== object,
  );
}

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
    <li className="space-y-1.5 px-3 py-2.5 sm:px-4">
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 grow flex-wrap items-baseline gap-x-2.5">
          <h3 className="min-w-0 font-medium">
            <Untrusted>{decision.object}</Untrusted>
          </h3>
          <p className="text-muted text-sm">{verdictOf(decision)}</p>
        </div>
        {item && (
          <span title="As it stands now" className="flex">
            <Badge {...objectStates[item.status]} />
          </span>
        )}
      </div>
      {caption && (
        <p className="line-clamp-2 text-sm">
          <Untrusted>{caption.slice(0, 500).toWellFormed()}</Untrusted>
        </p>
      )}
      <p className="text-muted text-sm">
        <Untrusted>{decision.why}</Untrusted>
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
