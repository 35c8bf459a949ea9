import type { ArtifactView, GateView } from '@countersign/workflows/protocol/views';
import { plural } from '@countersign/workflows/rules/wording';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { compareVersions, type Since } from '../diff/sections';
import { useSections } from '../diff/use-sections';
import { VoteList } from '../evidence/vote-list';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Path } from '../ui/untrusted';

const MOST_LISTED = 100;

const labels: Record<Since, string> = {
  new: 'now part of the change',
  changed: 'changed again',
  dropped: 'no longer part of the change',
  unknown: 'may differ: the diff was cut',
  same: 'as it was',
};

function Files({
  goalId,
  earlier,
  later,
}: {
  goalId: string;
  earlier: ArtifactView;
  later: ArtifactView;
}): ReactNode {
  const before = useSections(goalId, earlier);
  const after = useSections(goalId, later);
  if (!before.sections) return <Pending what="the earlier diff" {...before} />;
  if (!after.sections) return <Pending what="the diff" {...after} />;
  const all = [
    ...compareVersions(
      { paths: earlier.files.map(({ path }) => path), sections: before.sections },
      { paths: later.files.map(({ path }) => path), sections: after.sections },
    ),
  ];
  const differing = all.filter(([, since]) => since !== 'same');
  const same = all.length - differing.length;
  return (
    <ul className="space-y-1 text-sm">
      {differing.slice(0, MOST_LISTED).map(([path, since]) => (
        <li key={path} className="flex flex-wrap justify-between gap-x-3">
          <Path>{path}</Path> <span className="text-muted">{labels[since]}</span>
        </li>
      ))}
      {differing.length > MOST_LISTED && (
        <li>And {plural(differing.length - MOST_LISTED, 'more file')}.</li>
      )}
      {differing.length === 0 && (
        <li className="font-medium text-waiting">No file differs from the earlier version.</li>
      )}
      {differing.length > 0 && same > 0 && (
        <li className="text-muted">The same as before: {plural(same, 'file')}.</li>
      )}
    </ul>
  );
}

/** What was asked for at the gate that this one supersedes, and which files differ from it. */
export function SinceEarlier({
  gate,
  earlierId,
}: {
  gate: GateView;
  earlierId: string;
}): ReactNode {
  const {
    data: earlier,
    error,
    refetch,
  } = useQuery(useApi().gate.show.queryOptions({ id: earlierId }, { meta: { goal: gate.goal } }));
  return (
    <Section
      title="Since the earlier version"
      aside={
        <Link href={`/gates/${earlierId}`} className="link">
          See the earlier gate
        </Link>
      }
    >
      {earlier ? (
        <div className="panel divide-y *:px-3 *:py-2.5">
          <VoteList votes={earlier.votes} format="short" />
          {gate.goal && earlier.artifact && gate.artifact && (
            <Files goalId={gate.goal} earlier={earlier.artifact} later={gate.artifact} />
          )}
        </div>
      ) : (
        <Pending what="the earlier gate" error={error} retry={refetch} />
      )}
    </Section>
  );
}
