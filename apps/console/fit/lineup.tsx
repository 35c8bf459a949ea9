import type { Lineup, Placing, Shortlist } from '@countersign/workflows/protocol/fit';
import { describeEvidence, placeIn } from '@countersign/workflows/rules/fit/wording';
import type { ReactNode } from 'react';
import { Section } from '../ui/page';
import { Sentence } from '../ui/untrusted';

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
    <li className="wrap-anywhere break-inside-avoid px-3 py-2">
      <p className="flex items-baseline justify-between gap-3">
        <span className={`font-semibold ${chosen ? 'text-base' : ''}`}>{placing.agent}</span>
        <span className={`shrink-0 text-xs ${chosen ? 'font-medium text-accent' : 'text-muted'}`}>
          {place}
        </span>
      </p>
      <p className={chosen ? '' : 'text-muted'}>
        <Sentence>{placing.reason}</Sentence>
      </p>
      {hasEvidence && (
        <p className="text-muted text-xs/5 tabular-nums">{describeEvidence(placing, domain)}</p>
      )}
    </li>
  );
}

export function LineupPanel({ lineup, domain }: { lineup: Lineup; domain: string }): ReactNode {
  return (
    <div className="panel divide-y overflow-clip text-sm">
      <p className="bg-sunken px-3 py-2">{lineup.summary}</p>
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
