import type { Cause, Origin } from '@countersign/workflows/protocol/playbook-origin';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Time } from '../ui/time';
import { Code, Untrusted } from '../ui/untrusted';
import { pipelinePath, roundPath } from './addresses';

function To({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <Link href={href} prefetch={false} className="link">
      {children}
    </Link>
  );
}

/** To follow "by". */
export function CauseWords({ cause, project }: { cause: Cause; project: string }): ReactNode {
  switch (cause.kind) {
    case 'person':
      return <Untrusted>{cause.by.name}</Untrusted>;
    case 'cron':
      return (
        <>
          its schedule, for <Time at={cause.slot} format="short" />
        </>
      );
    case 'webhook':
      return (
        <>
          the webhook delivery <Code>{cause.delivery}</Code>
        </>
      );
    case 'after':
      return (
        <>
          the adoption of <To href={`/goals/${cause.goal}`}>a Goal of {cause.playbook}</To>
        </>
      );
    case 'watch':
      return (
        <>
          the Watch{' '}
          <To href={pipelinePath('watch', { project, name: cause.watch })}>{cause.watch}</To>, about{' '}
          <To href={roundPath(cause.round, cause.object)}>
            <Untrusted>{cause.object}</Untrusted>
          </To>
        </>
      );
  }
}

export function OriginWords({ origin, project }: { origin: Origin; project: string }): ReactNode {
  const { playbook: name, playbookVersion, cause } = origin;
  return (
    <>
      <To href={pipelinePath('playbook', { project, name })}>{name}</To> v{playbookVersion}, started
      by <CauseWords cause={cause} project={project} />
    </>
  );
}
