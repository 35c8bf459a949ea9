import type { AuditReport } from '@countersign/workflows/protocol/audit';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { Notice } from '../../ui/notice';
import { Badge, type State } from '../../ui/tone';

const verdicts: Record<AuditReport['result'], State> = {
  pass: { tone: 'good', label: 'The ledger verifies.' },
  unverified: { tone: 'plain', label: 'No check failed, but some of it is unverified.' },
  fail: { tone: 'bad', label: 'The ledger does not verify.' },
};

const statuses: Record<AuditReport['checks'][number]['status'], State> = {
  pass: { tone: 'good', label: 'Pass' },
  fail: { tone: 'bad', label: 'Fail' },
  not_applicable: { tone: 'plain', label: 'Not applicable' },
};

function Points({ title, points }: { title?: string; points: string[] }): ReactNode {
  if (points.length === 0) return null;
  return (
    <div>
      {title && <h2 className="font-medium">{title}</h2>}
      <ul className="wrap-anywhere list-disc pl-5 text-muted">
        {points.map((point) => (
          <li key={point}>{point}</li>
        ))}
      </ul>
    </div>
  );
}

export function Report({ report }: { report: AuditReport }): ReactNode {
  const { tone, label } = verdicts[report.result];
  const { counts, checkpoint, checks } = report;
  const applied = checks.filter(({ status }) => status !== 'not_applicable');
  const skipped = checks.filter(({ status }) => status === 'not_applicable');
  const passed = applied.filter(({ status }) => status === 'pass');
  return (
    <section aria-label="Verification" className="panel space-y-3 p-3 text-sm sm:p-4">
      <Notice tone={tone} role="status">
        <strong className="font-medium">{label}</strong> Read {plural(counts.rows, 'row')} in{' '}
        {plural(counts.chains, 'chain')}, and {plural(counts.receipts, 'Receipt')}. {passed.length}{' '}
        of {plural(applied.length, 'check')} passed
        {skipped.length > 0 && `, and ${skipped.length} more did not apply`}.
      </Notice>
      <ul className="space-y-1.5">
        {applied.map(({ name, title, status, problems, problemCount }) => (
          <li key={name} className="flex items-baseline gap-2">
            <span className="w-16 shrink-0 self-start">
              <Badge {...statuses[status]} />
            </span>
            <div className="min-w-0">
              {title}
              <Points points={problems} />
              {problemCount > problems.length && <p>… and {problemCount - problems.length} more</p>}
            </div>
          </li>
        ))}
      </ul>
      <Points
        title="Not applicable, and so not passed"
        points={skipped.map(({ title }) => title)}
      />
      {checkpoint && (
        <p className="wrap-anywhere">
          Latest checkpoint: <code className="text-[0.92em]">{checkpoint.digest}</code>
        </p>
      )}
      <Points title="Unverified" points={report.unverified} />
      <Points title="What this cannot know" points={report.limits} />
      <p className="text-muted">
        To rely on no service, download JSON Lines and run{' '}
        <code>countersign audit verify FILE</code>.
      </p>
    </section>
  );
}
