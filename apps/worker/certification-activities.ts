import { beginEvaluation } from '@countersign/activities/certification/begin-evaluation';
import { concludeEvaluation } from '@countersign/activities/certification/conclude-evaluation';
import { nextEvaluationTurn } from '@countersign/activities/certification/read-evaluation';
import { takeEvaluationTurn } from '@countersign/activities/certification/take-evaluation-turn';
import type { Dependencies } from '@countersign/activities/service/dependencies';
import type { CertificationActivities } from '@countersign/workflows/certification/activities';
import { asActivity } from './as-activity';

export function certificationActivities(dependencies: Dependencies): CertificationActivities {
  const { db } = dependencies;
  return {
    beginEvaluation: asActivity(dependencies, (goalId) => beginEvaluation(dependencies, goalId), {
      attemptsWhenUnavailable: 2,
    }),
    nextEvaluationTurn: asActivity(dependencies, (goalId) => nextEvaluationTurn(db, goalId)),
    takeEvaluationTurn: asActivity(dependencies, (input, signal) =>
      takeEvaluationTurn(dependencies, input, signal),
    ),
    concludeEvaluation: asActivity(dependencies, (goalId) => concludeEvaluation(db, goalId)),
  };
}
