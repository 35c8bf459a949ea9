import { fieldName, type Problem } from '@countersign/activities/documents/problem';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';

const mostShown = 30;

export function describeProblem({ file, line, field, message }: Problem): string {
  const place = line === undefined ? file : `${file}:${line}`;
  const name = field?.length ? `${visibleLine(fieldName(field), 120)}: ` : '';
  return `${visibleLine(place, 500)}: ${name}${visibleLine(message, 1000)}`;
}

export function refuseProblems(problems: Problem[]): void {
  if (problems.length > 0) throw errorOf(problems);
}

/** All of them at once, so that one round of editing can mend the file. */
export function errorOf(problems: Problem[]): CountersignError {
  const code = problems.find((problem) => problem.code !== problems[0]?.code)
    ? undefined
    : problems[0]?.code;
  const lines = problems.slice(0, mostShown).map(describeProblem);
  if (problems.length > mostShown) lines.push(`and ${problems.length - mostShown} more`);
  if (problems.length > 1)
    lines.unshift(`${plural(problems.length, 'problem')}; nothing was changed.`);
  return new CountersignError(code ?? 'invalid', lines.join('\n  '));
}
