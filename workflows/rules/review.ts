import type { z } from 'zod';
import type { ReviewAnswer } from '../protocol/answers';
import type { Evidence } from '../protocol/evidence';
import type { Review } from '../protocol/review';
import { excerpt } from './checks';
import { plural } from './wording';

type Judgement = z.infer<typeof ReviewAnswer>;

const MOST_FINDINGS = 20;
const FINDING_CHARACTERS = 1000;

/** A reviewer's answer, bounded, and with exactly one judgement for each of the Goal's `prefer`. */
export function judgementOf(answer: Judgement, prefer: string[]): Judgement {
  const findings = answer.findings.filter((finding) => finding !== '');
  const more = findings.length - MOST_FINDINGS;
  return {
    verdict: answer.verdict,
    findings: [
      ...findings.slice(0, MOST_FINDINGS).map((finding) => excerpt(finding, FINDING_CHARACTERS)),
      ...(more > 0 ? [`[${plural(more, 'more finding')} cut]`] : []),
    ],
    preferences: prefer.map((preference, index) => {
      const judged = judgedIn(answer.preferences, prefer, index);
      const note = excerpt(judged?.note ?? '', FINDING_CHARACTERS);
      return { preference, met: judged?.met ?? null, note };
    }),
  };
}

/** Models reword what they quote, so a list of the right length is also read by position. */
function judgedIn(
  judged: Judgement['preferences'],
  prefer: string[],
  index: number,
): Judgement['preferences'][number] | undefined {
  const plain = (text: string): string => text.trim().toLowerCase();
  const named = judged.map(({ preference }) => prefer.map(plain).indexOf(plain(preference)));
  if (named.includes(index)) return judged[named.indexOf(index)];
  return judged.length === prefer.length && named[index] === -1 ? judged[index] : undefined;
}

/** Nothing was tested, so it is the reviewer's word and no more. */
export function evidenceOf({ verdict, findings, agent, artifact }: Review, tree: string): Evidence {
  const said = verdict === 'pass' ? 'Passed the change.' : 'Failed the change.';
  return {
    version: 1,
    level: 'declared',
    kind: 'review',
    name: 'review',
    artifact,
    tree,
    source: agent,
    method: 'the reviewer said so',
    passed: null,
    detail: excerpt([said, ...findings].join(' '), 500),
    run: null,
  };
}
