import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Answer } from '@countersign/workflows/protocol/turn';
import { excerpt } from '@countersign/workflows/rules/checks';
import type { Secrets } from '../secrets/secrets';

const characters = { summary: 20_000, approach: 8000, sentence: 2000, line: 500, name: 60 };
const most = { citations: 50, points: 20, challenges: 30, claims: 10, findings: 30 };

/** An answer as it is stored: with no secret, and bounded in count and length. */
export function cleanAnswer(answer: Answer, secrets: Pick<Secrets, 'scrub'>): Answer {
  const cutTo = (longest: number) => (text: string) => excerpt(secrets.scrub(text), longest);
  const sentence = cutTo(characters.sentence);
  const line = cutTo(characters.line);
  const points = (list: string[]): string[] => list.slice(0, most.points).map(line);
  const name = (text: string): string =>
    secrets.scrub(text).slice(0, characters.name).toWellFormed();
  switch (answer.kind) {
    case 'done':
      return {
        kind: 'done',
        summary: cutTo(characters.summary)(answer.summary),
        citations: answer.citations.slice(0, most.citations).map(line),
      };
    case 'proposal':
      return {
        ...answer,
        approach: cutTo(characters.approach)(answer.approach) || BLANK,
        assumptions: points(answer.assumptions),
        risks: points(answer.risks),
        needs: points(answer.needs),
        artifacts: points(answer.artifacts),
        evidencePlan: points(answer.evidencePlan),
      };
    case 'challenges': {
      const challenges = answer.challenges.slice(0, most.challenges).map((each) => ({
        ...each,
        about: line(each.about),
        claim: sentence(each.claim) || BLANK,
      }));
      return { kind: 'challenges', challenges };
    }
    case 'claims': {
      const claims = answer.claims.slice(0, most.claims).map((each) => ({
        role: name(each.role).trim() || BLANK,
        scope: sentence(each.scope),
        limits: points(each.limits),
        budget: each.budget,
        dependsOn: each.dependsOn.slice(0, most.claims).map(name),
        proposal: each.proposal && name(each.proposal),
        evidence: sentence(each.evidence),
        exit: line(each.exit),
      }));
      return { kind: 'claims', claims };
    }
    case 'review':
      return {
        ...answer,
        findings: answer.findings.slice(0, most.findings).map(sentence),
        preferences: answer.preferences
          .slice(0, most.citations)
          .map(({ preference, met, note }) => ({
            preference: sentence(preference),
            met,
            note: line(note),
          })),
      };
    case 'question':
      return { kind: 'question', question: cutTo(characters.summary)(answer.question) };
    case 'cannotProceed':
      return { kind: 'cannotProceed', reason: sentence(answer.reason) };
  }
}

// A required text that held only colour codes would not parse when it is read back.
const BLANK = '(blank)';

/** What is wrong with an answer of the right shape, in words for the agent; `null` if nothing is. */
export function misfitOf(answer: Answer, { proposals = [] }: Capsule): string | null {
  if (answer.kind !== 'challenges') return null;
  const ids = proposals.map(({ id }) => id);
  const stray = answer.challenges.find(({ proposal }) => !ids.includes(proposal));
  if (!stray) return null;
  return `A challenge is about the proposal "${stray.proposal.slice(0, characters.name)}", which you were not given. Set \`proposal\` to one of: ${ids.join(', ')}.`;
}
