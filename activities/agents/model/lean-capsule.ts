import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { CommitResult } from '@countersign/workflows/protocol/effect';
import { diagnosticOf, excerpt } from '@countersign/workflows/rules/checks';
import { plural } from '@countersign/workflows/rules/wording';
import { leanWork } from './lean-work';

const most = { attachments: 10, changedPaths: 12, progress: 2, failures: 3, commitsInFull: 3 };
const characters = { summary: 240, diagnostics: 1200, detail: 160, outputs: 600 };

/**
 * The Capsule for an agent that can fetch the rest with its tools. What people wrote, the Goal and
 * their comments, is not shortened.
 */
export function leanCapsule(whole: Capsule): Capsule {
  const failures = whole.failures.slice(0, most.failures);
  const { work, cut } = leanWork(whole);
  const lean: Capsule = {
    ...whole,
    ...work,
    attachments: whole.attachments
      .slice(0, most.attachments)
      .map(({ name, path }) => ({ name, path })),
    changedPaths: whole.changedPaths.slice(0, most.changedPaths),
    progress: whole.progress
      .slice(-most.progress)
      .map((turn) => ({ ...turn, summary: excerpt(turn.summary, characters.summary) })),
    failures: failures.map(({ name, diagnostic }) => ({
      name,
      diagnostic: shortDiagnostic(diagnostic, Math.floor(characters.diagnostics / failures.length)),
    })),
    commits: whole.commits.map((commit, index, all) =>
      // None is dropped: an agent that does not hear how a plan ended may commit it again.
      index < all.length - most.commitsInFull ? bareCommit(commit) : shortCommit(commit),
    ),
  };
  return { ...lean, cut: [...whole.cut, ...dropped(whole, lean), ...cut] };
}

/** The first line says how it failed, and the rest is output. */
function shortDiagnostic(diagnostic: string, longest: number): string {
  if (diagnostic.length <= longest) return diagnostic;
  const [verdict = '', ...output] = diagnostic.split('\n');
  const start = excerpt(verdict, output.length > 0 ? longest / 2 : longest);
  return `${start}\n${diagnosticOf(output.join('\n'), Math.max(longest - start.length, 1))}`.trim();
}

function bareCommit(commit: CommitResult): CommitResult {
  const reason = commit.reason && excerpt(commit.reason, characters.detail);
  return { ...commit, reason, steps: [] };
}

function shortCommit(commit: CommitResult): CommitResult {
  const room = characters.outputs / commit.steps.length;
  return {
    ...commit,
    steps: commit.steps.map((step) => {
      const output = JSON.stringify(step.output);
      return {
        ...step,
        detail: excerpt(step.detail, characters.detail),
        output: output.length <= room ? step.output : { cut: excerpt(output, Math.ceil(room)) },
      };
    }),
  };
}

function dropped(whole: Capsule, lean: Capsule): string[] {
  const nouns = [
    ['attachments', 'more attachment'],
    ['changedPaths', 'more changed path'],
    ['progress', 'earlier turn'],
    ['failures', 'more failure'],
  ] as const;
  return nouns.flatMap(([part, noun]) => {
    const count = whole[part].length - lean[part].length;
    return count > 0 ? [plural(count, noun)] : [];
  });
}
