import type { ReactNode } from 'react';
import { Excerpt } from '../ui/points';
import { Untrusted } from '../ui/untrusted';

const MOST_FIELDS = 100;

/** A record's data or a run's inputs. Names and values both come from outside. */
export function Values({ of }: { of: Record<string, unknown> }): ReactNode {
  const fields = Object.entries(of);
  return (
    <>
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-3 gap-y-0.5 text-sm">
        {fields.slice(0, MOST_FIELDS).map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">
              <Untrusted>{name}</Untrusted>
            </dt>
            <dd>
              <Excerpt>
                {typeof value === 'string' && value.trim() ? value : JSON.stringify(value)}
              </Excerpt>
            </dd>
          </div>
        ))}
      </dl>
      {fields.length > MOST_FIELDS && (
        <p className="text-muted text-sm">And {fields.length - MOST_FIELDS} more fields.</p>
      )}
    </>
  );
}
