import type { Capsule } from '@countersign/workflows/protocol/capsule';
import { excerpt } from '@countersign/workflows/rules/checks';

type Work = Pick<Capsule, 'proposals' | 'handoffs' | 'change'>;
type Proposal = NonNullable<Capsule['proposals']>[number];

/** Each is shared among the Proposals, or the Handoffs. */
const characters = { approaches: 2400, lists: 2400, challenges: 2400, diffs: 6000, handoffs: 6000 };
const most = { items: 5, challenges: 8, citations: 5 };

/** Other agents' work, within a size however many they are and however much they wrote. */
export function leanWork(whole: Capsule): { work: Work; cut: string[] } {
  const { role, proposals, handoffs, change } = whole;
  const work: Work = {
    ...(proposals && {
      // Only a challenger must judge a trial by its diff.
      proposals: proposals.map((each) =>
        shortProposal(each, proposals.length, role === 'challenger'),
      ),
    }),
    ...(handoffs && {
      handoffs: handoffs.map((each) => ({
        ...each,
        summary: short(each.summary, characters.handoffs / handoffs.length),
        citations: each.citations.slice(0, most.citations).map((text) => short(text, 120)),
      })),
    }),
    ...(change && { change: { ...change, diff: short(change.diff, characters.diffs) } }),
  };
  const notes = [
    ['proposals', 'parts of the Proposals, their trials or their Challenges'],
    ['handoffs', 'parts of the Handoffs'],
    ['change', 'the middle of the diff: read the changed files'],
  ] as const;
  const isCut = (part: keyof Work): boolean =>
    JSON.stringify(work[part]) !== JSON.stringify(whole[part]);
  return { work, cut: notes.filter(([part]) => isCut(part)).map(([, note]) => note) };
}

function shortProposal(proposal: Proposal, among: number, withDiff: boolean): Proposal {
  const { approach, assumptions, risks, needs, artifacts, evidencePlan, trial } = proposal;
  const lists = [assumptions, risks, needs, artifacts, evidencePlan];
  const items = lists.flatMap((list) => list.slice(0, most.items)).length;
  const few = (list: string[]): string[] =>
    list.slice(0, most.items).map((item) => short(item, characters.lists / among / items));
  const challenges = proposal.challenges.slice(0, most.challenges);
  return {
    ...proposal,
    approach: short(approach, characters.approaches / among),
    assumptions: few(assumptions),
    risks: few(risks),
    needs: few(needs),
    artifacts: few(artifacts),
    evidencePlan: few(evidencePlan),
    trial: trial && { ...trial, diff: withDiff ? short(trial.diff, characters.diffs / among) : '' },
    challenges: challenges.map((each) => ({
      ...each,
      about: short(each.about, 80),
      claim: short(each.claim, characters.challenges / among / challenges.length),
    })),
  };
}

/** Below 80 characters a sentence says nothing. */
function short(text: string, room: number): string {
  const longest = Math.max(Math.floor(room), 80);
  return text.length <= longest ? text : excerpt(text, longest);
}
