import type { AuditRow } from '@countersign/workflows/protocol/audit';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Disclosure } from '../../ui/disclosure';
import { Time } from '../../ui/time';
import { Untrusted } from '../../ui/untrusted';

export function TrailRow({ row }: { row: AuditRow }): ReactNode {
  const { who, what, project, title, data, ...link } = row;
  return (
    <li className="gap-4 px-3 py-2.5 sm:px-4 md:flex">
      <p className="flex shrink-0 gap-4 text-muted text-sm/6">
        <span className="shrink-0 tabular-nums md:w-32">
          <Time at={link.at} format="short" />
        </span>
        <span className="truncate md:w-48" title={visibleLine(who)}>
          {visibleLine(who)}
        </span>
      </p>
      <div className="min-w-0 flex-1">
        <p className="wrap-anywhere text-base/6">{what}</p>
        <p className="truncate text-muted text-sm">
          {visibleLine(project ?? 'The whole organization')}
          {title !== null && ' · '}
          {title !== null && (
            <Link
              href={`/goals/${link.chain}`}
              prefetch={false}
              className="underline hover:text-ink"
            >
              {visibleLine(title)}
            </Link>
          )}
        </p>
        <Disclosure label={visibleLine(link.type)}>
          <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-sunken px-3 py-2 text-xs/5">
            <Untrusted>{JSON.stringify({ ...link, data }, null, 2)}</Untrusted>
          </pre>
        </Disclosure>
      </div>
    </li>
  );
}
