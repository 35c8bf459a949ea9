import type { CatalogRow } from '@countersign/workflows/protocol/search';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { Eye, PenLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { Row, RowLink, useRowCursor } from '../ui/rows';
import { Badge } from '../ui/tone';
import { Code } from '../ui/untrusted';
import { catalogAddress } from './addresses';

export function CapabilityList({
  project,
  rows,
}: {
  project: string;
  rows: CatalogRow[];
}): ReactNode {
  const cursor = useRowCursor(rows.map(({ id }) => id));
  return (
    <ul ref={cursor.list} aria-label="Capabilities" className="panel divide-y overflow-clip">
      {rows.map((row, place) => (
        <Row key={row.id} current={place === cursor.place} onFocus={() => cursor.mark(place)}>
          <CapabilityRow project={project} row={row} />
        </Row>
      ))}
    </ul>
  );
}

function CapabilityRow({ project, row }: { project: string; row: CatalogRow }): ReactNode {
  const Icon = row.readOnly ? Eye : PenLine;
  return (
    <RowLink href={catalogAddress(project, row.id)}>
      <Icon className="mt-0.75 size-4 shrink-0 text-muted" />
      <div className="min-w-0 flex-1 space-y-0.5">
        <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <span className="wrap-anywhere font-medium">
            <Code>{row.id}</Code>
          </span>
          <span className="grow text-muted text-xs">
            {row.readOnly ? 'Reads' : 'Writes'}
            {row.destructive && ', may destroy'}
          </span>
          {row.deprecated && <Badge tone="plain" label="Deprecated" />}
          {!row.applicable && <Badge tone="waiting" label="Cannot run now" />}
        </p>
        <p className="wrap-anywhere line-clamp-2 text-muted text-sm">{visibleLine(row.summary)}</p>
        {row.neededBy && (
          <p className="wrap-anywhere text-muted text-xs">
            <Code>{row.neededBy}</Code> needs its output.
          </p>
        )}
      </div>
    </RowLink>
  );
}
