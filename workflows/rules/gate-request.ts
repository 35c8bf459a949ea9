import type { Plan } from '../protocol/effect';
import { CountersignError } from '../protocol/errors';
import type { GateOption, GateRequest } from '../protocol/gate';
import { openDissent, reviewOf } from './dissent';
import { optionsToSelect } from './selection-request';
import {
  artifactIn,
  effectsIn,
  eventsOf,
  frozenIn,
  gatesIn,
  type Story,
  verificationOf,
} from './story';

/** Nobody is asked about, and so nothing can adopt, a tree that the verifier has not passed. */
export function adoptRequest(story: Story, plan: Plan): GateRequest {
  const after = verificationOf(story, plan.artifact);
  if (!after?.passed || after.tree !== artifactIn(story, plan.artifact)?.tree) {
    throw new CountersignError('refused', 'The Artifact has not passed verification.');
  }
  const before = verificationOf(story, null);
  const moves = effectsIn(story).filter(
    ({ artifact, targetMoved }) => targetMoved && artifact === plan.artifact,
  );
  const lastMove = moves.at(-1);
  const { reviewer } = frozenIn(story).content;
  const verdict = reviewOf(story, plan.artifact)?.verdict ?? 'none';
  const dissent = openDissent(story, plan.artifact);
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
    ...(lastMove && { replanned: { times: moves.length, reason: lastMove.detail } }),
    ...(reviewer !== null && { review: { reviewer, verdict } }),
    ...(dissent.length > 0 && { dissent }),
  };
}

export const LANDED = 'landed';

export function optionsOf(story: Story, request: GateRequest): GateOption[] {
  if (request.kind === 'select') return optionsToSelect(story, request);
  if (request.kind !== 'unknown') return [];
  const agent = agentBehind(story, request) ?? '';
  return [
    { id: LANDED, agent, label: 'It happened: go on with the plan' },
    { id: 'retry', agent, label: 'It did not happen: send it once more' },
  ];
}

/** The agent whose work the request is about, if any turn has been taken. */
export function agentBehind(story: Story, request: GateRequest): string | undefined {
  if (request.kind === 'unknown') {
    const origin = gatesIn(story).find(({ id }) => id === request.gate);
    return origin && agentBehind(story, origin.request);
  }
  if (request.kind === 'action' && request.commit) return request.commit.agent;
  if (request.kind === 'action' && request.plan.send) return request.plan.send.agent;
  const author = 'plan' in request && artifactIn(story, request.plan.artifact)?.agent;
  const until = 'turn' in request ? request.turn : Number.POSITIVE_INFINITY;
  const turns = eventsOf(story, 'turn.ended').map(({ content }) => content);
  return author || turns.findLast(({ number }) => number <= until)?.agent;
}

export function questionRequest(story: Story, turn: number): GateRequest {
  const asked = eventsOf(story, 'turn.ended').find(({ content }) => content.number === turn);
  if (asked?.content.answer?.kind !== 'question') throw new Error(`Turn ${turn} asked no question`);
  const { agent, answer } = asked.content;
  const goal = frozenIn(story).link.content;
  return { kind: 'question', version: 1, goal, turn, agent, question: answer.question };
}
