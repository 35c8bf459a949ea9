import type { Finding } from '@countersign/workflows/protocol/preflight';
import { topicLabels } from '@countersign/workflows/rules/preflight';
import { CircleHelp, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ToneIcon } from '../ui/tone';
import { Sentence } from '../ui/untrusted';

const marks: Record<Finding['status'], ReactNode> = {
  refused: <ToneIcon tone="bad" />,
  unknown: <CircleHelp className="size-4 text-waiting" />,
  warning: <TriangleAlert className="size-4 text-waiting" />,
  passed: <ToneIcon tone="good" />,
};

const worstFirst = Object.keys(marks);

export function Findings({ findings }: { findings: Finding[] }): ReactNode {
  const distinct = new Map(findings.map((each) => [`${each.field} ${each.message}`, each]));
  const rank = ({ status }: Finding): number => worstFirst.indexOf(status);
  return (
    <ul aria-label="Findings" className="space-y-2.5 text-sm">
      {[...distinct]
        .sort(([, a], [, b]) => rank(a) - rank(b))
        .map(([key, { status, topic, field, message }]) => (
          <li key={key} className="flex gap-2">
            <span className="mt-0.5 shrink-0">{marks[status]}</span>
            <p className="min-w-0 whitespace-pre-line">
              <span className="block font-medium">
                {(topic === 'goal' && field) || topicLabels[topic]}
                <span className="sr-only">, {status}:</span>
              </span>{' '}
              <span className={status === 'passed' ? 'text-muted' : ''}>
                <Sentence>{message}</Sentence>
              </span>
            </p>
          </li>
        ))}
    </ul>
  );
}
