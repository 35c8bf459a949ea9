import type { Transaction, TurnRow } from '@countersign/prisma/client';
import { Duty } from '@countersign/workflows/protocol/duty';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Ending } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { GoalView, TurnView } from '@countersign/workflows/protocol/views';
import { type StandIns, storyWithStandIns } from '@countersign/workflows/rules/blind';
import { whatAgentSaid } from '@countersign/workflows/rules/capsule';
import { commitsIn, resultOf } from '@countersign/workflows/rules/commits';
import { contractIn } from '@countersign/workflows/rules/contract';
import { openDissent } from '@countersign/workflows/rules/dissent';
import { whyNot } from '@countersign/workflows/rules/rights';
import {
  artifactIn,
  effectsIn,
  eventsOf,
  evidenceAbout,
  type Story,
  submittedIn,
  textsIn,
  workAfter,
} from '@countersign/workflows/rules/story';
import { timelineOf } from '@countersign/workflows/rules/timeline';
import { withUsd } from '@countersign/workflows/rules/wording';
import { budgetOf, readSpend } from '../budgets/spend';
import { findGateSummaries } from '../gates/list-gates';
import { getBlob } from '../ledger/blobs';
import { readStory } from '../ledger/chain';
import { pausedView } from '../pause/list-pauses';
import { readPauses } from '../pause/paused';
import { type Caller, inSnapshot, requireRight } from '../people/actor';
import { requireUnpurged } from '../retention/purged';
import { arenaAsShown, standInsFor } from '../selection/hidden-authors';
import { receiptUrl } from '../service/links';
import { readSettings } from '../settings/read-settings';
import { leaseIsLive } from '../turns/lease';
import { readLine } from '../turns/queue';
import { summaryOf } from './list-goals';
import { findGoal } from './lock-goal';
import { whyNoRevert } from './revert-goal';

export function showGoal(caller: Caller, goalId: string): Promise<GoalView> {
  return inSnapshot(caller, async (reader) => {
    const { db, actor, publicUrl } = reader;
    const goal = await findGoal(db, goalId);
    requireRight(actor, 'read', goal.project);
    const where = { goalId };
    const recorded = await readStory(db, goalId);
    const standIns = await standInsFor(db, goal, recorded);
    const story = storyWithStandIns(recorded, standIns);
    const arena = await arenaAsShown(db, recorded, standIns);
    const gates = await findGateSummaries(reader, { where, orderBy: { openedAt: 'asc' } });
    const turns = await db.turn.findMany({ where, orderBy: { number: 'asc' } });
    const receipts = await db.receipt.findMany({
      where,
      orderBy: { run: 'asc' },
      omit: { envelope: true },
    });

    const { by, submission, origin } = submittedIn(story).content;
    const frozen = eventsOf(story, 'goal.frozen')[0]?.content;
    const mayOperate = whyNot(actor, 'operate', goal.project) === null;
    const open = goal.status !== 'closed';
    const work = workAfter(story);
    const waiting = turns.some((turn) => turn.status === 'queued')
      ? await waitOf(db, goalId)
      : null;
    return {
      ...summaryOf(goal, by, await readSpend(db, goal), publicUrl),
      paused: await pausedView(reader, goal, await readPauses(db)),
      submission: frozen?.submission ?? submission,
      origin,
      base: frozen?.base ?? null,
      agents: (frozen?.roster ?? []).map(({ agent }) => ({
        name: agent.name,
        description: agent.description ?? null,
      })),
      // What each usually costs would tell whose Proposal is whose.
      shortlist: standIns ? null : (frozen?.shortlist ?? null),
      deadlineAt: goal.deadlineAt?.toISOString() ?? null,
      cancelRequested: open && goal.stop === 'cancelled',
      canCancel: mayOperate && open && goal.stop === null,
      canRevert: mayOperate && whyNoRevert(goal, story) === null,
      budget: withUsd(budgetOf(goal)),
      gates: gates.filter((gate) => gate.status === 'open'),
      closedGates: gates.filter((gate) => gate.status !== 'open'),
      proposals: arena?.proposals ?? [],
      challenges: arena?.challenges ?? [],
      arena,
      contract: contractIn(story) ?? null,
      handoffs: eventsOf(story, 'handoff.made').map(({ content }) => content),
      reviews: eventsOf(story, 'review.published').map(({ content }) => content),
      dissent: openDissent(story),
      turns: turns.map((turn) => unattributed(turnView(turn, story, waiting), standIns)),
      artifact: artifactIn(story, work),
      evidence: evidenceAbout(story, work),
      effects: effectsIn(story),
      commits: commitsIn(story).map((commit, _position, commits) => ({
        ...resultOf(story, commits, commit),
        turn: commit.turn,
        agent: commit.agent,
      })),
      timeline: timelineOf(story),
      receipts: receipts.map((receipt) => ({
        number: receipt.number,
        url: receiptUrl(publicUrl, receipt),
        ...Ending.parse(receipt),
      })),
    };
  });
}

/** A diff or kept output. Only what this Goal's own story names can be read through it. */
export async function readGoalText(
  { db, actor }: Caller,
  goalId: string,
  digest: Digest,
): Promise<string> {
  const goal = await findGoal(db, goalId);
  requireRight(actor, 'read', goal.project);
  requireUnpurged(goal);
  if (!textsIn(await readStory(db, goalId)).includes(digest)) {
    throw new CountersignError('not_found', `The Goal ${goalId} has no diff or output ${digest}.`);
  }
  return (await getBlob(db, digest)).toString();
}

async function waitOf(db: Transaction, goalId: string): Promise<TurnView['waiting']> {
  const line = await readLine(db, (await readSettings(db)).concurrency);
  return line.find((turn) => turn.goalId === goalId)?.waiting ?? null;
}

function turnView(row: TurnRow, story: Story, waiting: TurnView['waiting']): TurnView {
  const ended = eventsOf(story, 'turn.ended').find(({ content }) => content.number === row.number);
  const turn = ended?.content;
  return {
    number: row.number,
    duty: Duty.parse(row.duty),
    agent: row.agent,
    // A turn whose worker has gone silent is not running: it waits for another.
    status: turn?.status ?? (leaseIsLive(row) ? 'running' : 'queued'),
    waiting: turn ? null : waiting,
    attempts: row.attempt,
    sandbox: turn?.sandbox ?? null,
    startedAt: row.startedAt?.toISOString() ?? null,
    endedAt: turn?.endedAt ?? null,
    summary: turn ? whatAgentSaid(turn) : null,
    problem: turn?.problem ?? null,
    activity: row.activity,
    activityCount: row.activityCount,
    output: turn?.output ?? null,
  };
}

/** What a program prints, and how it is confined, would tell which one it is. */
function unattributed(turn: TurnView, standIns: StandIns | null): TurnView {
  const agent = standIns?.get(turn.agent);
  return agent ? { ...turn, agent, sandbox: null, activity: [], output: null } : turn;
}
