import type { Budget, Spend } from '../protocol/budget';
import type { Ending } from '../protocol/goal';
import type { Digest } from '../protocol/primitives';
import { PREDICATE_TYPE, type Receipt, STATEMENT_TYPE, type Statement } from '../protocol/receipt';
import { trialResultOf } from './barrier';
import { openDissent } from './dissent';
import { selectedIn } from './selection';
import {
  artifactIn,
  effectsIn,
  eventsOf,
  latestRun,
  type Story,
  submittedIn,
  workAfter,
} from './story';
import { withUsd } from './wording';

export interface Closing
  extends Pick<Receipt, 'installation' | 'number' | 'previous' | 'follows' | 'costs'> {
  /** The digest of the story's last link. */
  head: Digest;
  ending: Ending;
  budget: Budget;
  spent: Spend;
}

/** The in-toto Statement for a story that has just closed. A follow-up tells only its own run. */
export function statementOf(story: Story, closing: Closing): Statement {
  const submitted = submittedIn(story);
  const run = latestRun(story);
  const { head, ending, budget, spent, ...place } = closing;
  const { project, title, domain } = submitted.content.submission;
  const frozen = eventsOf(story, 'goal.frozen')[0];
  const artifact = artifactIn(story, workAfter(story));
  const shortlist = eventsOf(run, 'goal.frozen')[0]?.content.shortlist;
  const pullRequest = eventsOf(run, 'pull_request.ended')[0]?.content;

  const predicate: Receipt = {
    version: 1,
    ...place,
    ...ending,
    goal: {
      id: submitted.link.chain,
      project,
      title,
      domain,
      requester: submitted.content.by,
      ...(submitted.content.origin && { origin: submitted.content.origin }),
      digest: frozen?.link.content ?? null,
      base: frozen?.content.base ?? null,
      contract: eventsOf(story, 'contract.signed')[0]?.link.content ?? null,
    },
    startedAt: (run[0] ?? submitted).link.at,
    closedAt: (run.at(-1) ?? submitted).link.at,
    agents: (frozen?.content.roster ?? []).map(({ agent, digest }) => ({
      name: agent.name,
      digest,
      adapter: agent.adapter,
      profile: agent.profile ?? null,
      model: agent.model ?? null,
    })),
    ...(shortlist && { shortlist }),
    turns: eventsOf(run, 'turn.ended').map(({ content: { answer, ...turn } }) => turn),
    artifact: artifact && {
      digest: artifact.digest,
      agent: artifact.agent,
      tree: artifact.tree,
      files: artifact.files,
    },
    evidence: eventsOf(run, 'evidence.recorded').map(({ content }) => content),
    ...arenaIn(run),
    handoffs: eventsOf(run, 'handoff.made').map(({ content }) => content),
    reviews: eventsOf(run, 'review.published').map(({ content }) => content),
    dissent: openDissent(run),
    decisions: eventsOf(run, 'gate.decided').map(({ content }) => content),
    effects: effectsIn(run),
    faults: eventsOf(run, 'fault.recorded').map(({ content }) => content),
    ...(pullRequest && { pullRequest }),
    budget,
    spent: withUsd(spent),
    ledger: { head, length: story.length, links: story.map(({ link }) => link) },
  };

  const sha256 = (digest: Digest): string => digest.slice('sha256:'.length);
  const subject: Statement['subject'] = [
    { name: predicate.goal.id, digest: { sha256: sha256((frozen ?? submitted).link.content) } },
  ];
  if (artifact) {
    const digest = { sha256: sha256(artifact.digest), gitTree: artifact.tree };
    subject.push({ name: 'artifact', digest });
  }
  return { _type: STATEMENT_TYPE, subject, predicateType: PREDICATE_TYPE, predicate };
}

function arenaIn(run: Story): Pick<Receipt, 'proposals' | 'challenges' | 'bids' | 'absent'> {
  const selected = selectedIn(run)?.proposal.digest;
  return {
    proposals: eventsOf(run, 'proposal.published').map(({ content, link }) => ({
      ...content,
      selected: link.content === selected,
      result: trialResultOf(run, content),
    })),
    challenges: eventsOf(run, 'challenge.published').map(({ content }) => content),
    bids: eventsOf(run, 'bid.assembled').map(({ content }) => content),
    absent: eventsOf(run, 'barrier.closed').flatMap(({ content }) => content.absent),
  };
}
