import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { ButtonLink } from '../../ui/button';
import { Notice } from '../../ui/notice';

/** What came of an apply or a delete: it is done, or it waits at a gate. */
export function ChangeNotice({ changes }: { changes: DefinitionChange[] }): ReactNode {
  return (
    <>
      <Outcome changes={changes} />
      {changes.map((change) => (
        <PackFindings key={`${change.kind} ${change.project} ${change.name}`} {...change} />
      ))}
    </>
  );
}

function PackFindings({ before, after }: DefinitionChange): ReactNode {
  if (after?.kind !== 'pack' || !after.pinned) return null;
  const { digest, changes, warnings } = after.pinned;
  const isNew = before?.kind !== 'pack' || before.pinned?.digest !== digest;
  return (
    <>
      {warnings.length > 0 && (
        <Notice tone="waiting" role="status">
          <p className="wrap-anywhere whitespace-pre-line">{warnings.join('\n')}</p>
        </Notice>
      )}
      {isNew && changes.length > 0 && (
        <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-xs">
          {changes.join('\n')}
        </pre>
      )}
    </>
  );
}

function Outcome({ changes }: { changes: DefinitionChange[] }): ReactNode {
  const gate = changes.find((change) => change.gate)?.gate;
  if (gate) {
    const open = (
      <ButtonLink size="small" href={`/gates/${gate.id}`}>
        Open the gate
      </ButtonLink>
    );
    return (
      <Notice tone="waiting" role="status" action={open}>
        Nothing has changed yet. A rule asks for approval, so this waits at a gate.
      </Notice>
    );
  }
  return (
    <Notice tone="good" role="status">
      {changes.map(({ kind, project, name, change }) => (
        <p key={`${kind} ${project} ${name}`}>
          {kind === 'settings' ? 'The settings were' : `The ${kind} ${name} was`}{' '}
          {change === 'unchanged' ? 'left unchanged' : change}.
        </p>
      ))}
    </Notice>
  );
}
