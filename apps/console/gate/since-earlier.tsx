import type { GateView } from '@countersign/workflows/protocol/views';
import { useQuery } from '@tanstack/react-query';
import Link from 'next/link';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import { useApi, useApiClient } from '../client/api';
import { Drafts } from '../diff/drafts';
import { gatesSeen } from '../diff/looks';
import { commentsIn } from '../diff/notes';
import { VoteList } from '../evidence/vote-list';
import { Section } from '../ui/page';
import { Pending } from '../ui/pending';
import { Segments } from '../ui/segments';

const VersionDiff = lazy(() => import('../diff/version-diff'));

const MOST_VERSIONS = 10;

/** The gates that came before, the latest first. Only an Artifact can be compared further back. */
function useEarlierGates(
  gate: GateView,
  earlierId: string,
): { gates: GateView[] | undefined; error: unknown; retry(): void } {
  const client = useApiClient();
  const { data, error, refetch } = useQuery({
    queryKey: ['earlier gates', earlierId],
    staleTime: Number.POSITIVE_INFINITY,
    meta: { immutable: true },
    async queryFn() {
      const gates: GateView[] = [];
      const most = gate.artifact ? MOST_VERSIONS : 1;
      for (let id: string | null = earlierId; id && gates.length < most; ) {
        const earlier: GateView = await client.gate.show.query({ id });
        gates.push(earlier);
        id = earlier.supersedes;
      }
      return gates;
    },
  });
  return { gates: data, error, retry: refetch };
}

function versionsBack(index: number): string {
  return index === 0 ? 'The previous version' : `${index + 1} versions back`;
}

/** What changed since the version that the viewer last opened or voted on, and what was asked there. */
export function SinceEarlier({
  gate,
  earlierId,
}: {
  gate: GateView;
  earlierId: string;
}): ReactNode {
  const { gates = [], ...state } = useEarlierGates(gate, earlierId);
  const me = useQuery(useApi().auth.me.queryOptions()).data;
  const [seen] = useState(gatesSeen);
  const [picked, setPicked] = useState<string | null>(null);
  const lastLook = gates.find(
    ({ id, votes }) => seen.includes(id) || votes.some(({ by }) => by.id === me?.person.id),
  );
  const earlier = gates.find(({ id }) => id === picked) ?? lastLook ?? gates[0];
  const link = (
    <Link href={`/gates/${earlier?.id ?? earlierId}`} className="link">
      See the earlier gate
    </Link>
  );
  const loading = <Pending what="the earlier version" {...state} />;
  const options = gates.map(({ id }, index) => ({
    id,
    label: `${versionsBack(index)}${id === lastLook?.id ? ' (your last look)' : ''}`,
  }));
  return (
    <Section title="Since the earlier version" aside={link}>
      {!earlier && loading}
      {earlier && gates.length > 1 && (
        <Segments label="Compare with" options={options} value={earlier.id} onChange={setPicked} />
      )}
      {earlier && (
        <div className="panel space-y-2.5 px-3 py-2.5 empty:hidden">
          {gates
            .slice(0, gates.indexOf(earlier) + 1)
            .toReversed()
            .map((since) => (
              <VoteList
                key={since.id}
                // The comments on the version that is compared stand at their lines, below.
                votes={since.votes.map((vote) =>
                  since === earlier ? { ...vote, lineComments: undefined } : vote,
                )}
                format="short"
              />
            ))}
          <Drafts gate={earlier} />
        </div>
      )}
      {gate.goal && earlier?.artifact && gate.artifact && (
        <Suspense fallback={loading}>
          <VersionDiff
            key={earlier.id}
            goalId={gate.goal}
            earlier={earlier.artifact}
            later={gate.artifact}
            comments={commentsIn(earlier.votes)}
          />
        </Suspense>
      )}
    </Section>
  );
}
