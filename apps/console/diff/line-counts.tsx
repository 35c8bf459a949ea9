import type { FileChange } from '@countersign/workflows/protocol/artifact';
import type { ReactNode } from 'react';

export function LineCounts({ files }: { files: FileChange[] }): ReactNode {
  const additions = files.reduce((sum, file) => sum + file.additions, 0);
  const deletions = files.reduce((sum, file) => sum + file.deletions, 0);
  return (
    <span className="inline-flex shrink-0 gap-1.5 whitespace-nowrap font-mono text-xs">
      {additions > 0 && <span className="text-good">+{additions.toLocaleString('en-US')}</span>}
      {deletions > 0 && <span className="text-bad">−{deletions.toLocaleString('en-US')}</span>}
    </span>
  );
}
