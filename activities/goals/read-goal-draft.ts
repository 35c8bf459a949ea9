import { isAbsolute } from 'node:path';
import type { GoalFile } from '@countersign/workflows/protocol/goal';
import type { GoalReading } from '@countersign/workflows/protocol/preflight';
import { fieldName, type Problem } from '../documents/problem';
import { type Placed, readText } from '../documents/read-text';

const mostProblems = 50;

/** Reads a Goal that was typed or pasted, as the CLI reads a file. It stores nothing. */
export function readGoalDraft(text: string): GoalReading {
  const problems: Problem[] = [];
  let goal: GoalFile | null = null;
  for (const item of readText('line', text.replace(/\r\n?/g, '\n'))) {
    if ('message' in item) problems.push(item);
    else if (item.value.kind === 'goal' && !goal) {
      goal = item.value;
      problems.push(...pathsInNoFolder({ ...item, value: goal }));
    } else {
      const message = 'Give one Goal and nothing else. An admin applies definitions';
      problems.push({ ...item.place(['kind']), message });
    }
  }
  return {
    goal: goal && problems.length === 0 ? { ...goal, attach: [] } : null,
    problems: problems.slice(0, mostProblems).map(({ line = null, field = [], message }) => ({
      line,
      field: fieldName(field),
      message,
    })),
  };
}

/** A text that is in no file has no folder for a path to start from. */
function pathsInNoFolder({ value: { workspace, attach }, place }: Placed<GoalFile>): Problem[] {
  const problems: Problem[] = [];
  const git = workspace?.git;
  // As git has it, an address has a colon before any slash.
  if (git !== undefined && !isAbsolute(git) && !/^[^/~.][^/]*:/.test(git)) {
    const message = "Give a git URL, or the whole path on the service's machine, starting with /";
    problems.push({ ...place(['workspace', 'git']), message });
  }
  if (attach.length > 0) {
    const message = 'Files cannot be named here. Remove `attach`, and upload them instead';
    problems.push({ ...place(['attach']), message });
  }
  return problems;
}
