import { docsNaming } from './docs';
import { type ChangedFile, readDiff } from './read-diff';
import type { Challenge, Names, Rival, Task } from './turn';
import { escapeForPattern, some, wordPattern } from './words';

type Objection = Omit<Challenge, 'proposal'>;
type Trial = Names & { files: ChangedFile[]; failed: string[] };
type Rule = (trial: Trial) => Objection | undefined;

/** Each looks for one fault in a trial, and is silent if it is not there. */
const rules = {
  changedString({ from, to, files }) {
    const quoted = (name: string): RegExp => new RegExp(`(['"])${escapeForPattern(name)}\\1`);
    const file = files.find(
      ({ removed, added }) => quoted(from).test(removed) && quoted(to).test(added),
    );
    const claim = `It changes the string '${from}', which is data. Whatever stores or compares that string stops matching.`;
    return file && { kind: 'counterexample', about: file.path, claim };
  },
  changedLookAlike({ from, files }) {
    const longer = new RegExp(`[\\w$]*${escapeForPattern(from)}[\\w$]*`, 'g');
    const namesIn = (side: 'removed' | 'added'): string[] =>
      files.flatMap((file) => file[side].match(longer) ?? []);
    const kept = new Set([from, ...namesIn('added')]);
    const lost = [...new Set(namesIn('removed'))].filter((name) => !kept.has(name));
    const claim = `It also renames ${some(lost)}, which the Goal does not ask for.`;
    return lost.length > 0 ? { kind: 'counterexample', about: 'other names', claim } : undefined;
  },
  droppedExport({ from, files }) {
    const paths = pathsExporting(from, files, 'removed');
    if (paths.length === 0 || pathsExporting(from, files, 'added').length > 0) return undefined;
    const claim = `${from} is no longer exported. Code outside this repository that imports it breaks, and no check here would show that.`;
    return { kind: 'risk', about: some(paths), claim };
  },
  keptAlias({ from, files }) {
    const paths = pathsExporting(from, files, 'added');
    const claim = `${from} is still exported, so one thing has two names, and new code can go on using the old one.`;
    return paths.length > 0 ? { kind: 'alternative', about: some(paths), claim } : undefined;
  },
  untestedAlias({ from, files }) {
    const paths = pathsExporting(from, files, 'added');
    const isTested = files.some(
      ({ path, added }) => /test|spec/.test(path) && wordPattern(from).test(added),
    );
    if (paths.length === 0 || isTested) return undefined;
    const claim = `It adds the alias ${from} and no test of it.`;
    return { kind: 'missing_evidence', about: some(paths), claim };
  },
  staleDocs({ from, files }) {
    const stale = [...docsNaming(from).keys()].filter(
      (doc) => !files.some(({ path }) => path === doc),
    );
    const claim = `Its trial leaves ${from} in the docs.`;
    return stale.length > 0 ? { kind: 'risk', about: some(stale), claim } : undefined;
  },
  failedCheck({ failed }) {
    const claim = 'Its trial fails this check.';
    return failed.length > 0 ? { kind: 'counterexample', about: some(failed), claim } : undefined;
  },
} satisfies Record<string, Rule>;

function pathsExporting(name: string, files: ChangedFile[], side: 'removed' | 'added'): string[] {
  const word = `(?<![\\w$])${escapeForPattern(name)}(?![\\w$])`;
  const declared = 'export (?:abstract |async )?\\w+\\*? ';
  const exporting = new RegExp(
    `(?:${declared}|export (?:type )?\\{[^}]*|exports\\.|exports = \\{[^}]*)${word}`,
  );
  return files.filter((file) => exporting.test(file[side])).map(({ path }) => path);
}

/** An agent's `challenge` phase: it looks for these faults in each Proposal that it is given. */
export function challenger(
  concerns: (keyof typeof rules)[],
): (task: Task) => { challenges: Challenge[] } {
  function objectionsTo({ trial, assumptions }: Rival, { from, to }: Names): Objection[] {
    if (!trial) {
      const claim = 'It comes with no trial, so nothing has tested this.';
      return assumptions.slice(0, 1).map((about) => ({ kind: 'assumption', about, claim }));
    }
    const failed = trial.checks
      .filter(({ verdict }) => verdict === 'failed')
      .map(({ name }) => name);
    const found = { from, to, files: readDiff(trial.diff), failed };
    return concerns.flatMap((concern) => rules[concern](found) ?? []);
  }
  return (task) => ({
    challenges: task.proposals.flatMap((rival) =>
      objectionsTo(rival, task).map((objection) => ({ proposal: rival.id, ...objection })),
    ),
  });
}
