import type { GateView } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Fact } from '../ui/facts';
import { reviewStates } from '../ui/states';
import { toneText } from '../ui/tone';

/** The review and the dissent in a line each, for the first screen. */
export function SecondOpinions({
  gate: { request, review, dissent },
}: {
  gate: GateView;
}): ReactNode {
  const preferences = review?.preferences ?? [];
  const met = preferences.filter((preference) => preference.met).length;
  return (
    <>
      {review && (
        <Fact label="Review">
          <span className={`font-medium ${toneText[reviewStates[review.verdict].tone]}`}>
            {reviewStates[review.verdict].label}
          </span>{' '}
          <span className="text-muted">by</span>{' '}
          <a href="#review" className="link">
            {review.agent}
          </a>
          {preferences.length > 0 && (
            <span className="text-muted">
              {' '}
              · {met} of {plural(preferences.length, 'preference')} met
            </span>
          )}
        </Fact>
      )}
      {request.kind === 'adopt' && request.review?.verdict === 'none' && (
        <Fact label="Review">
          <span className="font-medium text-waiting">{request.review.reviewer} gave none</span>
        </Fact>
      )}
      {request.kind !== 'select' && dissent.length > 0 && (
        <Fact label="Dissent">
          <a href="#dissent" className="font-medium text-waiting underline underline-offset-2">
            {plural(dissent.length, 'open objection')}
          </a>
        </Fact>
      )}
    </>
  );
}
