import type { Duty } from '../protocol/duty';
import type { Evidence } from '../protocol/evidence';
import type { Decision, Escalation } from '../protocol/gate';
import type { Base } from '../protocol/goal';
import type { KernelRecord } from '../protocol/kernel-record';
import type { Turn } from '../protocol/turn';
import type { TimelineEntry } from '../protocol/views';
import { describeDenial, describeRuling } from './gate-rules';
import { describeOrigin } from './playbook';
import { eventsOf, landed, type Recorded, type Story } from './story';
import {
  bidLine,
  closingLine,
  contractLine,
  type Line,
  openingLine,
  proposalLine,
  reviewLine,
  selectionLine,
} from './timeline-arena';
import { visibleLine } from './visible-text';
import { formatDuration, listed, plural } from './wording';

const deeds: Record<Duty['kind'], string> = {
  write: 'finished',
  assist: 'finished its part',
  review: 'reviewed',
  propose: 'proposed',
  trial: 'made its trial',
  challenge: 'challenged',
  bid: 'bid',
};

/** A Goal's story in short lines, for the CLI's progress and the Goal page. */
export function timelineOf(story: Story): TimelineEntry[] {
  return story.flatMap((event) => {
    const line = lineOf(event, story);
    if (!line) return [];
    const { sequence, at, type } = event.link;
    return [{ sequence, at, type, text: visibleLine(line[0], 600), tone: line[1] }];
  });
}

function lineOf(event: Recorded, story: Story): Line | null {
  switch (event.type) {
    case 'goal.submitted':
      return event.content.origin
        ? [`Submitted by the Playbook ${describeOrigin(event.content.origin)}`, 'plain']
        : [`Submitted by ${event.content.by.name}`, 'plain'];
    case 'goal.frozen':
      return [`Frozen on ${baseOf(event.content.base)}`, 'plain'];
    case 'barrier.opened':
      return openingLine(event, story);
    case 'barrier.closed':
      return closingLine(event.content, story);
    case 'proposal.published':
      return proposalLine(event.content);
    case 'challenge.published':
      return [`Challenge to ${event.content.proposal}: ${event.content.claim}`, 'plain'];
    case 'role.claimed':
      return [`${event.content.agent} claims the role of ${event.content.role}`, 'plain'];
    case 'bid.assembled':
      return bidLine(event.content);
    case 'contract.signed':
      return contractLine(event.content);
    case 'handoff.made':
      return [`${event.content.agent} handed on its result as ${event.content.role}`, 'plain'];
    case 'review.published':
      return reviewLine(event.content);
    case 'kernel.recorded':
      return kernelLine(event.content);
    case 'turn.ended':
      return turnLine(event.content);
    case 'fault.recorded':
      return [event.content.message, 'bad'];
    case 'artifact.published': {
      const { agent, files } = event.content;
      const added = files.reduce((sum, file) => sum + file.additions, 0);
      const deleted = files.reduce((sum, file) => sum + file.deletions, 0);
      return [
        `${agent}'s work changes ${plural(files.length, 'file')} (+${added} −${deleted})`,
        'plain',
      ];
    }
    case 'evidence.recorded':
      return evidenceLine(event.content, story);
    case 'gate.opened':
      // A gate that a rule decided waited for nobody, so its Decision says it all.
      if (event.content.asks.length === 0) return null;
      return [`Opened the ${event.content.request.kind} gate`, 'waiting'];
    case 'vote.cast':
      return [
        `${event.content.by.name} voted to ${event.content.verb}; more are needed`,
        'waiting',
      ];
    case 'vote.voided':
      return [`${event.content.by.name} may no longer vote here, so their vote is void`, 'bad'];
    case 'gate.reminded':
      return ['Reminded the approvers', 'waiting'];
    case 'gate.escalated':
      return escalationLine(event.content);
    case 'effect.denied':
      return [describeDenial(event.content), 'bad'];
    case 'gate.decided':
      return decisionLine(event.content);
    case 'effect.ended': {
      const { step, status, detail } = event.content;
      return [`${step.capability} ${status}: ${detail}`, landed(event.content) ? 'good' : 'bad'];
    }
    case 'cancel.requested':
      if (event.content.replacedIn) return ['A newer run of its Playbook replaces it', 'plain'];
      return [`${event.content.by.name} asked to cancel`, 'plain'];
    case 'revert.requested':
      return [`${event.content.by.name} asked to revert`, 'plain'];
    case 'pull_request.ended': {
      const { repository, number, state, by } = event.content;
      return [`Pull request ${repository}#${number} was ${state}${by ? ` by ${by}` : ''}`, 'plain'];
    }
    case 'goal.closed': {
      const { outcome } = event.content;
      const first = eventsOf(story, 'goal.closed')[0] === event;
      const good = ['adopted', 'unchanged', 'reverted', 'merged'].includes(outcome);
      if (outcome === 'closed') return ['Follow-up: closed', 'plain'];
      return [`${first ? 'Closed' : 'Follow-up'}: ${outcome}`, good ? 'good' : 'bad'];
    }
    case 'content.purged':
      return [`Its files and output were purged after ${event.content.retention}`, 'plain'];
    case 'capsule.sealed':
    case 'tree.verified':
    case 'effect.claimed':
      return null;
  }
}

function baseOf({ commit, ref, dirtyPatch }: Base): string {
  if (!commit) return 'an empty folder';
  const name = ref && ref !== commit ? `${ref} at ${commit.slice(0, 7)}` : commit.slice(0, 7);
  return dirtyPatch ? `${name}, with the uncommitted changes` : name;
}

function kernelLine({ turn, agent, counts, used }: KernelRecord): Line | null {
  const { searches, reads, commits, refusals } = counts;
  const calls = [
    searches > 0 && `searched ${plural(searches, 'time')}`,
    reads > 0 && `made ${plural(reads, 'read')}`,
    commits > 0 && `committed ${plural(commits, 'plan')}`,
    refusals > 0 && `had ${plural(refusals, 'call')} refused`,
  ].filter(Boolean);
  if (calls.length === 0) return null;
  const which = used.length > 0 ? ` (${listed(used)})` : '';
  return [`Turn ${turn}: ${agent} ${calls.join(', ')}${which}`, 'plain'];
}

function turnLine(turn: Turn): Line {
  const took = formatDuration(Date.parse(turn.endedAt) - Date.parse(turn.startedAt));
  const who = `Turn ${turn.number}: ${turn.agent}`;
  switch (turn.status) {
    case 'completed':
      return turn.problem
        ? [`${who} finished, but its files were refused. ${turn.problem}`, 'bad']
        : [`${who} ${deeds[turn.duty.kind]} in ${took}`, 'plain'];
    case 'needs_input':
      return [`${who} has a question`, 'round' in turn.duty ? 'plain' : 'waiting'];
    case 'cannot_proceed':
      return [`${who} cannot proceed`, 'bad'];
    case 'exhausted':
      return [`${who} ran out of budget after ${took}`, 'waiting'];
    case 'paused':
      return [`${who} was paused after ${took}, and its work is kept`, 'waiting'];
    case 'cancelled':
      return [`${who} was stopped`, 'plain'];
    case 'failed':
      return [`${who} failed after ${plural(turn.attempts, 'attempt')}`, 'bad'];
  }
}

function evidenceLine(
  { kind, name, artifact, passed, detail }: Evidence,
  story: Story,
): Line | null {
  const trial = eventsOf(story, 'proposal.published').find(
    ({ content }) => content.trial === artifact,
  );
  const change = trial ? `the trial of ${trial.content.id}` : 'the change';
  const when = artifact ? `after ${change}` : 'before the change';
  if (kind === 'scope') return passed ? null : [detail, 'bad'];
  if (kind !== 'check' && kind !== 'setup') return null;
  const subject = kind === 'setup' ? 'Setup' : `Check "${name}"`;
  if (passed) return [`${subject} passed ${when}`, artifact && kind === 'check' ? 'good' : 'plain'];
  return [`${subject} failed ${when}: ${detail}`, artifact ? 'bad' : 'plain'];
}

function escalationLine({ cause, to }: Escalation): Line {
  if (cause === 'stranded') return ['Too few people can approve, so it needs an admin', 'bad'];
  const why = cause === 'time' ? '' : ', since too few others can approve';
  return [`Escalated to ${to.join(', ')}${why}`, 'waiting'];
}

function decisionLine(decision: Decision): Line {
  const { kind, status, votes, rules, override } = decision;
  if (override) {
    return [`OVERRIDE: ${override.by.name} approved the ${kind} gate: ${override.reason}`, 'bad'];
  }
  if (kind === 'select' && status === 'approved') {
    const voters = votes.map((vote) => vote.by.name).join(', ');
    return selectionLine(decision, voters || 'A rule');
  }
  if (rules.length > 0) {
    return status === 'approved'
      ? [`${describeRuling('Allowed', rules)} at the ${kind} gate`, 'good']
      : [describeDenial(decision), 'bad'];
  }
  // A vote against is the last one, and those before it were in favour.
  const deciding = status === 'rejected' || status === 'revised' ? votes.slice(-1) : votes;
  const by = deciding.map((vote) => vote.by.name).join(', ');
  if (by === '' || status === 'expired' || status === 'cancelled')
    return [`The ${kind} gate closed: ${status}`, 'plain'];
  if (status === 'revised') return [`${by} asked for changes`, 'plain'];
  return [`${by} ${status} at the ${kind} gate`, status === 'rejected' ? 'bad' : 'good'];
}
