import type { Preflight } from '@countersign/workflows/protocol/preflight';
import { RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { LineupPanel } from '../fit/lineup';
import { Button } from '../ui/button';
import { Disclosure } from '../ui/disclosure';
import { Failure } from '../ui/labelled';
import { Badge, type State } from '../ui/tone';
import { Findings } from './findings';
import type { Editor } from './use-editor';

const verdicts: Record<Preflight['verdict'], State> = {
  ready: { tone: 'good', label: 'Ready' },
  refused: { tone: 'bad', label: 'Would be refused' },
  unknown: { tone: 'waiting', label: 'Unknown' },
};

function stateOf({ examination: { data, isFetching }, draft }: Editor): State | null {
  if (isFetching) return { tone: 'active', label: 'Checking' };
  if (!data) return null;
  return data.draft.key === draft.key
    ? verdicts[data.verdict]
    : { tone: 'plain', label: 'Edited since' };
}

function Choice({ shortlist }: { shortlist: NonNullable<Preflight['shortlist']> }): ReactNode {
  const names = shortlist.lineups.flatMap(({ chosen }) => chosen.map(({ agent }) => agent));
  return (
    <Disclosure label={`Why ${names.join(', ')}`}>
      <div className="space-y-2">
        {shortlist.lineups.map((lineup) => (
          <LineupPanel key={lineup.role} lineup={lineup} domain={shortlist.domain} />
        ))}
        <p className="text-muted text-xs/5">Ties are drawn again when the Goal starts.</p>
      </div>
    </Disclosure>
  );
}

/** `children` is the button that starts the Goal. */
export function PreflightPanel({
  editor,
  children,
}: {
  editor: Editor;
  children: ReactNode;
}): ReactNode {
  const { data, error, isFetching, refetch } = editor.examination;
  const state = stateOf(editor);
  return (
    <section
      aria-label="Preflight"
      data-faults
      tabIndex={-1}
      className="panel divide-y outline-none *:p-4"
    >
      <div className="space-y-3">
        <div className="flex min-h-7 items-center gap-2">
          <h2 className="grow font-semibold">Preflight</h2>
          <p role="status" className="flex">
            {state && <Badge {...state} />}
          </p>
          {(data || error) && (
            <Button
              variant="quiet"
              size="small"
              aria-label="Check again"
              title="Check again"
              onClick={() => void refetch({ cancelRefetch: false })}
            >
              <RotateCw />
            </Button>
          )}
        </div>
        <Failure error={isFetching ? null : error} />
        {data ? (
          <Findings findings={data.findings} />
        ) : (
          <p className="text-muted text-sm">
            Once the Goal has a title, its repository, agent, keys, budget and policy are checked
            here. That costs nothing.
          </p>
        )}
        {data?.shortlist && <Choice shortlist={data.shortlist} />}
      </div>
      <div className="space-y-2">{children}</div>
    </section>
  );
}
