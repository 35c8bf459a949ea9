import type { Evidence, EvidenceLevel } from '@countersign/workflows/protocol/evidence';
import { formatDuration } from '@countersign/workflows/rules/wording';
import type { ReactNode } from 'react';
import { KeptOutput } from '../ui/output';
import { Section } from '../ui/page';
import { type Tone, ToneIcon } from '../ui/tone';
import { Code, ShortDigest, Untrusted } from '../ui/untrusted';

const levels: { level: EvidenceLevel; label: string; meaning: string }[] = [
  { level: 'accepted', label: 'Accepted', meaning: 'a person signed for it' },
  { level: 'reproduced', label: 'Reproduced', meaning: 'the verifier ran it itself' },
  { level: 'observed', label: 'Observed', meaning: 'Countersign saw it' },
  { level: 'declared', label: 'Declared', meaning: 'an agent said so, and nobody checked' },
];

function toneOf({ kind, level, passed, artifact }: Evidence): Tone {
  if (kind === 'citation') return level === 'declared' ? 'plain' : 'good';
  if (passed === null) return 'plain';
  if (passed) return 'good';
  // A check that fails on the untouched base is the reason for the Goal, and no alarm.
  return artifact === null ? 'plain' : 'bad';
}

function verdictOf(
  { passed, artifact, run }: Evidence,
  { latest, trials }: Pick<Props, 'latest' | 'trials'>,
): ReactNode {
  if (passed === null) return null;
  const verdict = passed ? 'passed' : 'failed';
  if (artifact === null) return `${verdict} before the change`;
  if (artifact === latest) return run ? `${verdict} after the change` : passed ? null : verdict;
  const trial = trials?.find((proposal) => proposal.trial === artifact);
  if (trial) return `${verdict} on the trial of ${trial.id}`;
  return (
    <>
      {verdict} on the earlier version <ShortDigest>{artifact}</ShortDigest>
    </>
  );
}

interface Props {
  goalId: string;
  evidence: Evidence[];
  /** The digest of the Artifact that the page is about. */
  latest: string | undefined;
  /** Proposals, whose trials are rivals of that Artifact and no earlier versions. */
  trials?: { id: string; trial: string | null }[];
}

function Item({
  goalId,
  item,
  ...context
}: Omit<Props, 'evidence'> & { item: Evidence }): ReactNode {
  const { run, detail } = item;
  return (
    <li className="flex break-inside-avoid gap-2.5 px-3 py-2 text-sm">
      <ToneIcon tone={toneOf(item)} className="mt-0.5 size-4" />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap justify-between gap-x-3">
          <p>
            <span className="font-medium">
              <Untrusted>{item.name}</Untrusted>
            </span>{' '}
            {verdictOf(item, context)}
          </p>
          <p className="text-muted text-xs/5">
            {item.source}
            {run &&
              ` · ${formatDuration(run.durationMs)} · ${run.sandbox === 'none' ? 'no sandbox' : run.sandbox}`}
          </p>
        </div>
        <p className="whitespace-pre-wrap text-muted">
          {run && item.method !== item.name && (
            <>
              <Code>{item.method}</Code> ·{' '}
            </>
          )}
          <Untrusted>{detail.trim()}</Untrusted>
        </p>
        {item.kind === 'citation' && (
          <p className="text-muted text-xs/5 first-letter:uppercase">
            <Untrusted>{item.method}</Untrusted>
          </p>
        )}
        {run && <KeptOutput goalId={goalId} digest={run.output} />}
      </div>
    </li>
  );
}

/** Evidence by level, the strongest first. */
export function EvidenceList({ evidence, ...context }: Props): ReactNode {
  if (evidence.length === 0) return null;
  // Evidence is only ever added, and two entries can be equal, so they are told apart by place.
  const keyed = evidence.map((item, index) => ({ item, key: `${item.artifact} ${index}` }));
  const isLatest = (item: Evidence): number => Number(item.artifact === context.latest);
  keyed.sort((a, b) => isLatest(b.item) - isLatest(a.item));
  return (
    <Section id="evidence" title="Evidence">
      <div className="panel divide-y overflow-clip">
        {levels.map(({ level, label, meaning }) => {
          const items = keyed.filter(({ item }) => item.level === level);
          if (items.length === 0) return null;
          return (
            <div key={level}>
              <h3 className="break-after-avoid border-b bg-sunken px-3 py-1.5 text-muted text-xs">
                <span className="font-semibold text-ink">{label}</span> · {meaning}
              </h3>
              <ul className="divide-y">
                {items.map(({ item, key }) => (
                  <Item key={key} item={item} {...context} />
                ))}
              </ul>
            </div>
          );
        })}
      </div>
    </Section>
  );
}
