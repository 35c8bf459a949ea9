import { useQuery } from '@tanstack/react-query';
import { CirclePause } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';

// A pause that holds no Goal sends no event.
const LOOK_AGAIN_MS = 15_000;

export function PauseBanner(): ReactNode {
  const { data: pauses = [] } = useQuery(
    useApi().pause.list.queryOptions(undefined, { refetchInterval: LOOK_AGAIN_MS }),
  );
  const [widest, ...others] = pauses;
  if (!widest) return null;
  return (
    <p className="flex items-center justify-center gap-2 border-b bg-waiting-wash px-4 py-1.5 text-sm text-waiting">
      <CirclePause className="size-4 shrink-0" />
      <span className="min-w-0 truncate" title={pauses.map(({ text }) => text).join('\n')}>
        {widest.text}
      </span>
      {others.length > 0 && <span className="shrink-0">(and {others.length} more)</span>}
      {pauses.some(({ canResume }) => canResume) && (
        <Link href="/admin#pause" prefetch={false} className="shrink-0 font-medium underline">
          Resume…
        </Link>
      )}
    </p>
  );
}
