import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import type { ReactNode } from 'react';
import { DefinitionDiff } from '../../gate/definition-diff';
import { Notice } from '../../ui/notice';
import { Findings } from './change-notice';

/** What applying would change, line by line. */
export function DryRun({ changes }: { changes: DefinitionChange[] }): ReactNode {
  const real = changes.filter(({ change }) => change !== 'unchanged');
  return (
    <>
      <Notice tone="plain" role="status">
        <p className="font-medium">A dry run: nothing was changed.</p>
        {changes.map(({ kind, project, name, change }) => (
          <p key={`${kind} ${project} ${name}`}>
            {kind === 'settings' ? 'The settings' : `The ${kind} ${name}`} would be{' '}
            {change === 'unchanged' ? 'left unchanged' : change}.
          </p>
        ))}
      </Notice>
      <Findings changes={changes} />
      {real.length > 0 && <DefinitionDiff changes={real} />}
    </>
  );
}
