import type { Plan } from '../protocol/effect';
import { CountersignError } from '../protocol/errors';
import type { GateRequest } from '../protocol/gate';
import { artifactIn, eventsOf, frozenIn, type Story, verificationOf } from './story';

/** Nobody is asked about, and so nothing can adopt, a tree that the verifier has not passed. */
export function adoptRequest(story: Story, plan: Plan): GateRequest {
  const after = verificationOf(story, plan.artifact);
  if (!after?.passed || after.tree !== artifactIn(story, plan.artifact)?.tree) {
    throw new CountersignError('refused', 'The Artifact has not passed verification.');
  }
  const before = verificationOf(story, null);
  return {
    kind: 'adopt',
    version: 1,
    goal: frozenIn(story).link.content,
    plan,
    checks: after.checks.map(({ name, run, verdict }, index) => ({
      name,
      run,
      before: before?.checks[index]?.verdict ?? 'not_run',
      after: verdict,
    })),
    editedTests: after.editedTests,
  };
}

export function questionRequest(story: Story, turn: number): GateRequest {
  const asked = eventsOf(story, 'turn.ended').find(({ content }) => content.number === turn);
  if (asked?.content.answer?.kind !== 'question') throw new Error(`Turn ${turn} asked no question`);
  const { agent, answer } = asked.content;
  const goal = frozenIn(story).link.content;
  return { kind: 'question', version: 1, goal, turn, agent, question: answer.question };
}
