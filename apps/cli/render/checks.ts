import type { CheckVerdict } from '@countersign/workflows/protocol/evidence';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { Colors } from './colors';
import { exact, indent, table } from './layout';

interface Compared {
  name: string;
  run?: string;
  before: CheckVerdict;
  after: CheckVerdict;
}

/** Each check on the base, and on the change. */
export function renderChecks(checks: Compared[], colors: Colors): string {
  if (checks.length === 0) return '';
  const words: Record<CheckVerdict, string> = {
    passed: colors.green('passed'),
    failed: colors.red('failed'),
    not_run: colors.yellow('not run'),
  };
  const rows = checks.map(({ name, run = name, before, after }) => [
    words[before],
    words[after],
    name === run ? exact(run) : `${visibleLine(name)} ${colors.dim(`(${exact(run)})`)}`,
  ]);
  return indent(
    table([['before', 'after', ''].map((title) => title && colors.dim(title)), ...rows]),
  );
}
