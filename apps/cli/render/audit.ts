import type { AuditReport } from '@countersign/workflows/protocol/audit';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import type { Colors } from './colors';
import { facts, indent, lines, type Part, paragraphs, section } from './layout';

export function renderReport(report: AuditReport, colors: Colors): string {
  const { result, counts, checkpoint, keyId } = report;
  const verdict = {
    pass: `${colors.green('✓')} The ledger verifies.`,
    unverified: `${colors.yellow('!')} No check failed, but some of it is unverified.`,
    fail: `${colors.red('✗')} The ledger does not verify.`,
  }[result];
  const read = `${plural(counts.rows, 'row')} in ${plural(counts.chains, 'chain')}, and ${plural(counts.receipts, 'Receipt')}`;
  const latest =
    checkpoint && `${checkpoint.digest} (number ${checkpoint.number}, ${checkpoint.at})`;
  return paragraphs(
    verdict,
    lines(...report.checks.map((check) => renderCheck(check, colors))),
    facts(
      { Read: read, Key: keyId && visibleLine(keyId), Checkpoint: latest && visibleLine(latest) },
      colors,
    ),
    section('Unverified', bullets(report.unverified), colors),
    section('What this cannot know', bullets(report.limits), colors),
  );
}

function renderCheck(check: AuditReport['checks'][number], colors: Colors): Part {
  const status = {
    pass: colors.green('pass'),
    fail: colors.red('fail'),
    not_applicable: colors.dim('n/a '),
  }[check.status];
  const more = check.problemCount - check.problems.length;
  const problems = lines(bullets(check.problems), more > 0 && `  … and ${more} more`);
  return lines(`${status}  ${visibleLine(check.title)}`, indent(problems, '    '));
}

function bullets(texts: string[]): string {
  return lines(...texts.map((text) => `  - ${visibleLine(text, 1000)}`));
}
