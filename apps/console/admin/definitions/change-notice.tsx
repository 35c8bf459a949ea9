import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { looseEnds } from '@countersign/workflows/rules/loose-ends';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApiClient } from '../../client/api';
import { ButtonLink } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Paragraph } from '../../ui/untrusted';

/** What came of an apply or a delete: it is done, or it waits at a gate. */
export function ChangeNotice({ changes }: { changes: DefinitionChange[] }): ReactNode {
  return (
    <>
      <Outcome changes={changes} />
      <Findings changes={changes} />
    </>
  );
}

/** What is valid and yet does nothing, and what the packs' servers listed. */
export function Findings({ changes }: { changes: DefinitionChange[] }): ReactNode {
  const client = useApiClient();
  const { data: loose = [] } = useQuery({
    queryKey: ['loose ends', changes],
    queryFn: () => looseEnds(client, changes),
    meta: { immutable: true },
  });
  return (
    <>
      {loose.length > 0 && (
        <Notice tone="waiting" role="status">
          <Paragraph>{loose.join('\n')}</Paragraph>
        </Notice>
      )}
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
          <Paragraph>{warnings.join('\n')}</Paragraph>
        </Notice>
      )}
      {isNew && changes.length > 0 && (
        <Paragraph className="font-mono text-xs">{changes.join('\n')}</Paragraph>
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
