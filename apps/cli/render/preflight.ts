import type { Finding, Preflight } from '@countersign/workflows/protocol/preflight';
import { topicLabels } from '@countersign/workflows/rules/preflight';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { renderShortlist } from './fit';
import { paragraphs, table } from './layout';

const verdicts: Record<Preflight['verdict'], string> = {
  ready: 'The Goal is ready.',
  refused: 'The Goal would be refused.',
  unknown: 'Whether the Goal is ready is unknown.',
};

const hues = { passed: 'green', warning: 'yellow', refused: 'red', unknown: 'yellow' } as const;

export function renderPreflight(
  { verdict, findings, shortlist }: Preflight,
  colors: Colors,
): string {
  const row = ({ status, topic, message }: Finding): string[] => [
    colors[hues[status]](status),
    topicLabels[topic],
    visibleLine(message, 2000),
  ];
  return paragraphs(
    table(findings.map(row)),
    renderShortlist(shortlist, colors),
    `${verdicts[verdict]} Nothing was submitted.`,
  );
}
