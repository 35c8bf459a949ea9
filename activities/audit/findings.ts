import { type AuditReport, CheckName } from '@countersign/workflows/protocol/audit';
import { visibleLine } from '@countersign/workflows/rules/visible-text';

const mostProblems = 20;

const titles: Record<CheckName, string> = {
  file: "The file's lines are all there, in order and unchanged",
  links: "Each chain's rows are unchanged and in order",
  contents: 'All content matches its digest',
  checkpoints: 'Every chain reaches the head that a checkpoint signed',
  receipts: 'Receipts are signed, numbered without a gap, and chained',
  goals: "Each closed Goal's chain is the one that its Receipt signed",
  declared: 'Goals, gates, definitions and Receipts agree with the ledger',
  key: 'The signatures are by the key that you gave',
  schedules: 'Each declared schedule is in Temporal and on time, and there is no other',
  sources: 'Each Round accounts for every source that its Watch declared',
  ledgers: 'Each closed Round has its evidence and its decisions on record',
  closings: 'Each Round ends in one closing record, numbered without a gap',
  decisions: 'Each decision says why, and why the other options lost',
};

const limits = [
  'If everything after some checkpoint was taken away, later checkpoints and all, what is left still verifies. Keep the latest digest elsewhere, and give it next time as --checkpoint.',
  'Whoever can write to the database can add rows, and whoever holds the private key can sign another history.',
];

export interface Findings {
  /** Notes that a check had something to look at. Any other is not applicable. */
  ran(check: CheckName): void;
  fail(check: CheckName, problem: string): void;
  unverified(what: string): void;
  report(facts: Pick<AuditReport, 'keyId' | 'counts' | 'checkpoint'>): AuditReport;
}

export function createFindings(): Findings {
  const checks = new Map<CheckName, { problems: string[]; problemCount: number }>();
  const unverified: string[] = [];
  const ran = (name: CheckName): void => {
    if (!checks.has(name)) checks.set(name, { problems: [], problemCount: 0 });
  };
  return {
    ran,
    fail(name, problem) {
      const check = checks.get(name) ?? { problems: [], problemCount: 0 };
      if (check.problemCount < mostProblems) check.problems.push(visibleLine(problem, 600));
      checks.set(name, { ...check, problemCount: check.problemCount + 1 });
    },
    unverified: (what) => unverified.push(what),
    report(facts) {
      const answers = CheckName.options.map((name): AuditReport['checks'][number] => {
        const check = checks.get(name);
        const about = { name, title: titles[name] };
        if (!check) return { ...about, status: 'not_applicable', problems: [], problemCount: 0 };
        return { ...about, status: check.problemCount > 0 ? 'fail' : 'pass', ...check };
      });
      const failed = answers.some(({ status }) => status === 'fail');
      const otherwise = unverified.length > 0 ? 'unverified' : 'pass';
      const result = failed ? 'fail' : otherwise;
      return { version: 1, result, ...facts, checks: answers, unverified, limits };
    },
  };
}
