import type { CertificateView, Criterion } from '@countersign/workflows/protocol/certification';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { Ago } from '../ui/time';
import { Badge, type State, ToneIcon } from '../ui/tone';
import { Untrusted } from '../ui/untrusted';
import { Certify } from './certify';

const statuses: Record<CertificateView['status'], State> = {
  certified: { tone: 'good', label: 'Certified' },
  failed: { tone: 'bad', label: 'Failed certification' },
  outdated: { tone: 'waiting', label: 'Certificate outdated' },
  none: { tone: 'plain', label: 'Not certified' },
};

const results: Record<Criterion['result'], State> = {
  passed: { tone: 'good', label: 'passed' },
  failed: { tone: 'bad', label: 'failed' },
  not_applicable: { tone: 'plain', label: 'not applicable' },
  not_run: { tone: 'plain', label: 'not run' },
};

export function CertificateBadge({ view }: { view: CertificateView }): ReactNode {
  return view.running ? (
    <Badge tone="active" label="Being evaluated" />
  ) : (
    <Badge {...statuses[view.status]} />
  );
}

interface CardProps {
  project: string;
  agent: string;
  view: CertificateView;
  /** Whether the viewer may start an evaluation. */
  canCertify: boolean;
}

export function CertificateCard({ project, agent, view, canCertify }: CardProps): ReactNode {
  const { certificate, reason, running } = view;
  const goal = running ?? view.goal;
  return (
    <div className="space-y-2.5 text-sm">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        <p className="min-w-0 flex-1 basis-56 text-muted">
          <Untrusted>{reason}</Untrusted>{' '}
          {goal && (
            <Link href={`/goals/${goal}`} className="link">
              {running || !certificate ? (
                'Follow the evaluation'
              ) : (
                <>
                  Evaluated <Ago at={certificate.at} />
                </>
              )}
            </Link>
          )}
        </p>
        {canCertify && !running && (
          <Certify project={project} agent={agent} again={Boolean(certificate)} />
        )}
      </div>
      {certificate && (
        <ul className="space-y-1.5">
          {certificate.criteria.map(({ name, title, result, detail }) => (
            <li key={name} className="flex gap-2">
              <ToneIcon tone={results[result].tone} className="mt-0.5 size-4" />
              <p className="min-w-0">
                <span className="font-medium">{title}</span>: {results[result].label}.{' '}
                <span className="text-muted">
                  <Untrusted>{detail}</Untrusted>
                </span>
              </p>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
