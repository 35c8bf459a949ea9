import type { GateRequest } from '@countersign/workflows/protocol/gate';
import { doubtIn } from '@countersign/workflows/rules/step-wording';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Fact, Facts } from '../ui/facts';
import { Paragraph, Path, Untrusted } from '../ui/untrusted';

/** A step of which Countersign cannot learn whether it happened. */
export function Doubt({
  request,
}: {
  request: Extract<GateRequest, { kind: 'unknown' }>;
}): ReactNode {
  const { step, gate, index, attempt } = request;
  return (
    <>
      <p className="font-medium sm:text-[1rem]/6">
        <Untrusted>{step.consequence}</Untrusted>
      </p>
      <Facts className="pt-1">
        <Fact label="In doubt">
          <Paragraph>{doubtIn(request)}</Paragraph>
        </Fact>
        <Fact label="Look at">
          <Path>{step.target}</Path>
        </Fact>
        <Fact label="Part of">
          <Link href={`/gates/${gate}`} className="link">
            The approved plan
          </Link>{' '}
          <span className="text-muted">
            · step {index + 1}
            {attempt > 1 && ` · attempt ${attempt}`}
          </span>
        </Fact>
      </Facts>
    </>
  );
}
