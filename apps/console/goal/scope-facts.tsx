import type { Base } from '@countersign/workflows/protocol/goal';
import type { ReactNode } from 'react';
import { Fact } from '../ui/facts';
import { Code, Path, ShortDigest, Untrusted } from '../ui/untrusted';

export function BaseFacts({ base }: { base: Base | null }): ReactNode {
  if (!base) return null;
  if (!base.repository || !base.commit) return <Fact label="Base">An empty folder</Fact>;
  return (
    <>
      <Fact label="Repository">
        <Path>{base.repository}</Path>
      </Fact>
      <Fact label="Base">
        {base.ref && base.ref !== base.commit && (
          <>
            <Untrusted>{base.ref}</Untrusted> at{' '}
          </>
        )}
        <ShortDigest>{base.commit}</ShortDigest>
        {base.dirtyPatch && ', with uncommitted changes'}
      </Fact>
    </>
  );
}

/** A fact that is a list of hosts, paths or commands. */
export function ListFact({
  label,
  items,
  none,
}: {
  label: string;
  items: string[];
  none: string;
}): ReactNode {
  return (
    <Fact label={label}>
      {items.length === 0 && none}
      {[...new Set(items)].map((item) => (
        <p key={item}>
          <Code>{item}</Code>
        </p>
      ))}
    </Fact>
  );
}
