import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Evidence, EvidenceLevel } from '@countersign/workflows/protocol/evidence';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { eventsOf } from '@countersign/workflows/rules/story';
import { readStory } from '../../ledger/chain';
import { receiptUrl } from '../../service/links';
import { readSettings } from '../../settings/read-settings';
import type { PackDependencies } from '../capability';
import { agentsWords, cut, inline, markerOf, withSummaryMarked } from './markdown';

type Reading = Pick<PackDependencies, 'db' | 'env'>;
type Work = { goal: Goal; artifact: Artifact };

const headings: Record<EvidenceLevel, string> = {
  declared: '**Declared** by the agent',
  observed: '**Observed** by Countersign',
  reproduced: '**Reproduced** by the verifier, on this tree',
  accepted: '**Accepted** by a person',
};
const mostLines = 25;
const sectionEnd = '<!-- /countersign:pull -->';
const section = /<!-- countersign:pull:\w+ -->[\s\S]*<!-- \/countersign:pull -->/;

/** All of a pull request's description that is known before its gate. */
export async function describeChange(reading: Reading, work: Work, body = ''): Promise<string> {
  const { goal, artifact } = work;
  const evidence = await evidenceOn(reading, work);
  const origin = (await readSettings(reading.db)).publicUrl ?? reading.env.COUNTERSIGN_PUBLIC_URL;
  const first = { goalId: goal.id, run: 0, number: 0 };
  const link = receiptUrl((origin ?? 'http://127.0.0.1').replace(/\/+$/, ''), first);
  const summary = artifact.summary.trim() && agentsWords(artifact.agent, artifact.summary);
  const lead = withSummaryMarked(body, artifact);
  return [
    cut(lead, 30_000),
    lead.includes(summary) ? '' : summary,
    '### Evidence',
    `The signed [Receipt](${link}) of the Goal \`${goal.id}\` has the whole record.`,
    ...(['declared', 'observed', 'reproduced'] as const).map((level) => listAt(level, evidence)),
    goal.submission.done.checks.length === 0
      ? 'The Goal has no checks, so this change is unverified.'
      : '',
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}

/** `existing` with our section in it, which ends with who approved. What people wrote there stays. */
export async function withSection(
  reading: Reading,
  work: Work,
  { description, commit }: { description: string; commit: string },
  existing = '',
): Promise<string> {
  const accepted = listAt('accepted', await evidenceOn(reading, work));
  const ours = [sectionStart(commit), description, accepted, sectionEnd]
    .filter(Boolean)
    .join('\n\n');
  return section.test(existing)
    ? existing.replace(section, () => ours)
    : `${existing}\n\n${ours}`.trim();
}

/** The commit's id covers the Goal's, which is in its message. */
export function sectionStart(commit: string): string {
  return markerOf('pull', commit);
}

async function evidenceOn({ db }: Reading, { goal, artifact }: Work): Promise<Evidence[]> {
  const story = await readStory(db, goal.id, ['artifact.published', 'evidence.recorded']);
  const digest = eventsOf(story, 'artifact.published').findLast(
    ({ content }) => content.turn === artifact.turn,
  )?.link.content;
  return eventsOf(story, 'evidence.recorded')
    .map(({ content }) => content)
    .filter((one) => one.artifact === digest && one.tree === artifact.tree);
}

function listAt(level: EvidenceLevel, evidence: Evidence[]): string {
  const lines = evidence.filter((one) => one.level === level).map(lineOf);
  if (lines.length === 0) return '';
  const rest =
    lines.length > mostLines ? [`and ${lines.length - mostLines} more in the Receipt`] : [];
  return `${headings[level]}\n\n${[...lines.slice(0, mostLines), ...rest].map((line) => `- ${line}`).join('\n')}`;
}

function lineOf({ kind, name, passed, detail }: Evidence): string {
  if (kind === 'summary') return 'Its summary, above';
  if (kind === 'approval') return inline(detail);
  const verdict = passed === null ? 'Untested' : passed ? 'Passed' : '**Failed**';
  return `${verdict}: ${inline(name)}, ${inline(detail)}`;
}
