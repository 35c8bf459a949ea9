import type { Lineup, Placing, Shortlist } from '@countersign/workflows/protocol/fit';
import { describeEvidence, placeIn } from '@countersign/workflows/rules/fit/wording';
import type { ReactNode } from 'react';
import { Section } from '../ui/page';
import { Untrusted } from '../ui/untrusted';

function Row({
  place,
  placing,
  domain,
  chosen,
}: {
  place: string;
  placing: Placing;
  domain: string;
  chosen: boolean;
}): ReactNode {
  const hasEvidence = chosen || placing.overall.goals > 0;
  return (
    <li className="grid break-inside-avoid grid-cols-1 gap-x-3 px-3 py-2 sm:grid-cols-[5.5rem_minmax(0,1fr)]">
      <span className={`text-xs/5 ${chosen ? 'font-medium text-accent' : 'text-muted'}`}>
        {place}
      </span>
      <div className="wrap-anywhere">
        <p>
          <span className="font-semibold">{placing.agent}</span>{' '}
          <span className={chosen ? '' : 'text-muted'}>
            <Untrusted>{placing.reason}</Untrusted>
          </span>
        </p>
        {hasEvidence && (
          <p className="text-muted text-xs/5 tabular-nums">{describeEvidence(placing, domain)}</p>
        )}
      </div>
    </li>
  );
}

export function LineupPanel({ lineup, domain }: { lineup: Lineup; domain: string }): ReactNode {
  return (
    <div className="panel divide-y text-sm">
      <p className="px-3 py-2 text-muted">{lineup.summary}</p>
      <ol className="divide-y">
        {lineup.chosen.map((placing, position) => (
          <Row
            key={placing.agent}
            place={placeIn(lineup, position)}
            placing={placing}
            domain={domain}
            chosen
          />
        ))}
        {lineup.leftOut.map((placing) => (
          <Row
            key={placing.agent}
            place="Left out"
            placing={placing}
            domain={domain}
            chosen={false}
          />
        ))}
      </ol>
    </div>
  );
}

/** The shortlist that was frozen with a Goal. */
export function FrozenShortlist({
  shortlist,
}: {
  shortlist: Shortlist | null | undefined;
}): ReactNode {
  if (!shortlist) return null;
  return (
    <Section id="shortlist" title="The shortlist" aside="At the freeze, with 95% intervals">
      {shortlist.lineups.map((lineup) => (
        <LineupPanel key={lineup.role} lineup={lineup} domain={shortlist.domain} />
      ))}
    </Section>
  );
}
