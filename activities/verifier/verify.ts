import type { Transaction } from '@countersign/prisma/client';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Verification } from '@countersign/workflows/protocol/evidence';
import type { Goal } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { checkName, diagnosticOf, excerpt, failureOf } from '@countersign/workflows/rules/checks';
import type { Exhausted, VerifyReport } from '@countersign/workflows/rules/delivery';
import { editedTests } from '@countersign/workflows/rules/scope';
import { artifactIn, eventsOf, frozenIn, verificationOf } from '@countersign/workflows/rules/story';
import { shortfallOfTime } from '../budgets/work-charges';
import { enterStage, withGoal } from '../goals/lock-goal';
import { requireRunning } from '../goals/stop-goal';
import { getObject, putBlob } from '../ledger/blobs';
import { readStory, record } from '../ledger/chain';
import { learnRosterSecrets } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { withShift } from '../work/shift';
import { type Examination, examine, type Finding } from './examine';

type Subject = (Artifact & { digest: Digest }) | null;

const diagnosticCharacters = 3000;

/** Reruns the frozen checks on an Artifact's tree, or on the base, and records what happened. */
export async function verify(
  dependencies: Dependencies,
  { goalId, artifact: digest }: { goalId: string; artifact: Digest | null },
  signal: AbortSignal,
): Promise<VerifyReport | Exhausted> {
  const { db, secrets } = dependencies;
  const story = await readStory(db, goalId, [
    'goal.frozen',
    'contract.signed',
    'artifact.published',
    'tree.verified',
  ]);
  const known = verificationOf(story, digest);
  if (known) return reportOf(known);

  const shortfall = await withGoal(db, goalId, (tx, goal) =>
    shortfallOfTime(tx, { goal, agent: '' }),
  );
  if (shortfall) return { kind: 'exhausted', shortfall };

  const goal = frozenIn(story).content;
  const artifact = artifactIn(story, digest);
  await learnRosterSecrets(secrets, goal.roster);
  // A trial is verified while the others still propose.
  if (artifact && eventsOf(story, 'contract.signed').length > 0)
    await enterStage(db, goalId, 'verify');
  const { examination, interruption } = await withShift(
    dependencies,
    { goalId, signal },
    async (shift) => ({
      examination: await examine(dependencies, goal, artifact, shift.signal),
      interruption: shift.interruption(),
    }),
  );
  if (interruption?.kind === 'exhausted') return interruption;

  const verification = await withGoal(db, goalId, async (tx, row) => {
    requireRunning(row);
    if (interruption) throw new Error('The verification was interrupted');
    return recordFindings(tx, goal, artifact, examination);
  });
  return reportOf(verification);
}

async function recordFindings(
  tx: Transaction,
  goal: Goal,
  artifact: Subject,
  { findings, rewritten }: Examination,
): Promise<Verification> {
  const about = { artifact: artifact?.digest ?? null, tree: artifact?.tree ?? goal.base.tree };
  const key = artifact?.digest ?? 'base';
  await recordEvidence(tx, goal.id, key, about, findings);
  const content: Verification = {
    version: 1,
    ...about,
    rewritten,
    ...conclude(goal, artifact, findings),
  };
  return getObject(
    tx,
    await record(tx, goal.id, key, { type: 'tree.verified', content }),
    Verification,
  );
}

export async function recordEvidence(
  tx: Transaction,
  goalId: string,
  key: string,
  about: Pick<Verification, 'artifact' | 'tree'>,
  findings: Finding[],
): Promise<void> {
  for (const [index, { kind, name, method, problem, run }] of findings.entries()) {
    await record(tx, goalId, `${key}/${index}`, {
      type: 'evidence.recorded',
      content: {
        version: 1,
        level: run ? 'reproduced' : 'observed',
        kind,
        name,
        ...about,
        source: 'verifier',
        method,
        passed: problem === null,
        detail: problem ?? (run ? 'exit code 0' : 'every changed path is inside it'),
        run: run && {
          exitCode: run.exitCode,
          durationMs: run.durationMs,
          sandbox: run.sandbox,
          output: await putBlob(tx, run.output),
        },
      },
    });
  }
}

function conclude(
  { submission }: Goal,
  artifact: Subject,
  findings: Finding[],
): Pick<Verification, 'passed' | 'checks' | 'failures' | 'editedTests'> {
  const ran = findings.filter((finding) => finding.kind === 'check');
  const checks = submission.done.checks.map((check, index): Verification['checks'][number] => {
    const finding = ran[index];
    const verdict = finding ? (finding.problem ? 'failed' : 'passed') : 'not_run';
    return { name: checkName(check), run: check.run, verdict };
  });
  const failures = findings
    .filter((finding) => finding.problem !== null)
    .map(({ kind, name, problem, run }) => ({
      kind,
      name,
      diagnostic: `${problem}\n${diagnosticOf(run?.output ?? '', diagnosticCharacters)}`.trim(),
    }));
  const commands = [submission.workspace?.setup ?? '', ...checks.map((check) => check.run)];
  const paths = artifact?.files.map((file) => file.path) ?? [];
  return {
    passed: failures.length === 0 && checks.every((check) => check.verdict === 'passed'),
    checks,
    failures,
    editedTests: checks.length > 0 ? editedTests(paths, commands) : [],
  };
}

function reportOf(verification: Verification): VerifyReport {
  const setup = verification.failures.find((failure) => failure.kind === 'setup');
  if (setup && verification.artifact === null) {
    throw new CountersignError(
      'refused',
      'Setup fails on the untouched base, so no agent was started. Mend `workspace.setup`, ' +
        `or list the hosts that it needs under \`workspace.network\`.\n${excerpt(setup.diagnostic, 1200)}`,
    );
  }
  return { kind: 'verified', failure: failureOf(verification) };
}
