import type { Dissent, Review } from '@countersign/workflows/protocol/review';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { ReactNode } from 'react';
import { WordFrame } from '../ui/agent-word';
import { Section } from '../ui/page';
import { Excerpt, Points } from '../ui/points';
import { reviewStates } from '../ui/states';
import { Badge, type State, ToneIcon } from '../ui/tone';
import { ShortDigest } from '../ui/untrusted';

function preferenceState(met: boolean | null): State {
  if (met === null) return { tone: 'plain', label: 'Not judged' };
  return met ? { tone: 'good', label: 'Met' } : { tone: 'waiting', label: 'Not met' };
}

function Preferences({ preferences }: Pick<Review, 'preferences'>): ReactNode {
  if (preferences.length === 0) return null;
  const numbered = preferences.map((item, index) => ({ ...item, number: index + 1 }));
  return (
    <>
      <p className="text-muted text-xs/5">Preferences, which never block</p>
      <ul className="space-y-1">
        {numbered.map(({ number, preference, met, note }) => (
          <li key={number} className="flex gap-2">
            <ToneIcon tone={preferenceState(met).tone} className="mt-0.5 size-4" />
            <div className="min-w-0">
              <p>
                <span className="font-medium">{preferenceState(met).label}:</span>{' '}
                {visibleLine(preference, 1000)}
              </p>
              {note && (
                <div className="text-muted">
                  <Excerpt>{note}</Excerpt>
                </div>
              )}
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}

interface Props {
  reviews: Review[];
  /** The digest of the Artifact that the page is about. */
  latest: string | undefined;
  /** Findings that the page shows as dissent are not repeated. */
  dissent: Dissent[];
}

/** The newest first. */
export function ReviewList({ reviews, latest, dissent }: Props): ReactNode {
  if (reviews.length === 0) return null;
  const isOpen = (finding: string): boolean => dissent.some(({ claim }) => claim === finding);
  return (
    <Section id="review" title="The review">
      <div className="space-y-2 text-sm">
        {reviews.toReversed().map(({ turn, agent, verdict, findings, preferences, artifact }) => (
          <WordFrame key={turn} agent={agent} verb="judges">
            <p className="flex flex-wrap items-center gap-x-2 text-muted">
              <Badge {...reviewStates[verdict]} />
              <span>
                in turn {turn}
                {artifact !== latest && (
                  <>
                    , on the earlier version <ShortDigest>{artifact}</ShortDigest>
                  </>
                )}
              </span>
            </p>
            {findings.some(isOpen) && (
              <p className="text-muted">
                What it still objects to is under{' '}
                <a href="#dissent" className="link">
                  Open dissent
                </a>
                .
              </p>
            )}
            <Points points={findings.filter((finding) => !isOpen(finding))} />
            <Preferences preferences={preferences} />
          </WordFrame>
        ))}
      </div>
    </Section>
  );
}
