import type { DecisionPage, DecisionTotals } from '@countersign/workflows/protocol/decision-views';
import { plural } from '@countersign/workflows/rules/wording';
import { Scale, UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Time } from '../ui/time';
import { Untrusted } from '../ui/untrusted';
import { describeDays } from './periods';
import type { Question } from './use-question';

const FIRST_DECIDERS = 6;

function sentenceOf(counts: [count: number, words: string][]): string {
  const parts = counts.filter(([count]) => count > 0).map(([count, words]) => `${count} ${words}`);
  return `${new Intl.ListFormat('en').format(parts)}.`;
}

function describeTotals({ all, approved, rejected, by }: DecisionTotals): string {
  const outcomes = sentenceOf([
    [approved, 'approved'],
    [rejected, 'rejected'],
    [all - approved - rejected - by.nobody, 'answered or sent back'],
    [by.nobody, 'lapsed undecided'],
  ]);
  if (by.nobody === all) return outcomes;
  return `${outcomes} ${sentenceOf([
    [by.people, 'by people'],
    [by.rule, 'by rules'],
    [by.override, 'by an admin’s override'],
  ])}`;
}

function Deciders({
  deciders,
  ask,
}: Pick<DecisionTotals, 'deciders'> & Pick<Question, 'ask'>): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? deciders : deciders.slice(0, FIRST_DECIDERS);
  return (
    <div className="space-y-2">
      <table className="w-full table-fixed text-right text-sm tabular-nums">
        <thead className="text-muted text-xs **:font-normal">
          <tr>
            <th scope="col" className="pb-1 text-left">
              Who
            </th>
            <th scope="col" className="w-16 pb-1 sm:w-20">
              Approved
            </th>
            <th scope="col" className="w-16 pb-1 sm:w-20">
              Rejected
            </th>
            <th scope="col" className="w-12 pb-1 sm:w-16">
              Other
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ name, email, approved, rejected, other }) => (
            <tr key={email ?? name} className="border-t">
              <th scope="row" className="py-1.5 text-left font-normal">
                <span className="flex gap-2">
                  {email ? (
                    <UserRound className="mt-0.75 size-3.5 shrink-0 text-muted" />
                  ) : (
                    <Scale className="mt-0.75 size-3.5 shrink-0 text-muted" />
                  )}
                  {email ? (
                    <span className="min-w-0">
                      <button
                        type="button"
                        className="link text-left"
                        onClick={() => ask({ person: email, by: '' })}
                      >
                        <Untrusted>{name}</Untrusted>
                      </button>{' '}
                      <span className="text-muted max-sm:hidden">{email}</span>
                    </span>
                  ) : (
                    <span className="min-w-0">
                      The rule <Untrusted>{name}</Untrusted>
                    </span>
                  )}
                </span>
              </th>
              <td className="font-medium">{approved}</td>
              <td>{rejected}</td>
              <td>{other}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length < deciders.length && (
        <Button size="small" onClick={() => setShowsAll(true)}>
          Show all {deciders.length}
        </Button>
      )}
    </div>
  );
}

/** The whole of what was asked, in two sentences and a table. */
export function Answer({
  page: { totals, cutAt },
  question,
}: {
  page: DecisionPage;
  question: Question;
}): ReactNode {
  const { person, project } = question.filter;
  return (
    <section
      aria-label="In short"
      className="panel grid gap-x-10 gap-y-4 p-4 lg:grid-cols-[2fr_3fr]"
    >
      <div className="space-y-1.5">
        <h2 aria-live="polite" className="font-semibold text-lg tracking-tight">
          {plural(totals.all, 'decision')}
          {person && <Untrusted>{` with a say by ${person}`}</Untrusted>}
          {project && <Untrusted>{` in ${project}`}</Untrusted>}
          {describeDays(question.days)}
        </h2>
        {totals.all > 0 && <p className="text-muted">{describeTotals(totals)}</p>}
        {cutAt && (
          <Notice tone="waiting">
            Only those after <Time at={cutAt} format="full" /> are counted and listed. Choose a
            shorter period, or export them all.
          </Notice>
        )}
      </div>
      {totals.deciders.length > 0 && <Deciders deciders={totals.deciders} ask={question.ask} />}
    </section>
  );
}
