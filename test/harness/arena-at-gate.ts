import { chooseRoster } from '@countersign/activities/definitions/roster';
import { castVote } from '@countersign/activities/gates/cast-vote';
import { openGate } from '@countersign/activities/gates/open-gate';
import { showGate } from '@countersign/activities/gates/show-gate';
import { closeRun } from '@countersign/activities/goals/close-run';
import { withGoal } from '@countersign/activities/goals/lock-goal';
import { submitGoal } from '@countersign/activities/goals/submit-goal';
import { putObject } from '@countersign/activities/ledger/blobs';
import { record } from '@countersign/activities/ledger/chain';
import { digestOfBytes } from '@countersign/activities/ledger/digest';
import type { Database } from '@countersign/prisma/client';
import { Submission } from '@countersign/workflows/protocol/goal';
import { GoalEvent } from '@countersign/workflows/protocol/ledger';
import { define, signer } from './goal-at-gate';
import { governed } from './governed';

const agents = ['alpha', 'beta', 'gamma'];
const blob = digestOfBytes('');
const baseTree = '0'.repeat(40);

/**
 * A frozen arena under these `select` rules, with no worker. In each round beta proposes A, whose
 * trial fails, alpha proposes B, which beta challenges and offers to scout for, and gamma is late.
 */
export async function arenaUnder(db: Database, ...rules: object[]) {
  await db.installation.createMany({ data: { id: 'site_test' }, skipDuplicates: true });
  const house = await governed(db, ...rules.map((rule) => ({ gates: ['select'], ...rule })));
  const { project, admin } = house;
  const phases = ['propose', 'challenge', 'bid', 'execute', 'review'];
  const program = { kind: 'agent', project, adapter: 'command', command: ['true'], phases };
  await define(db, ...[...agents, 'spare', 'judge'].map((name) => ({ ...program, name })));
  const submission = Submission.parse({
    ...{ kind: 'goal', project, title: 'Rename', fallback: ['spare'], reviewer: 'judge' },
    arena: { agents, trial: true },
    done: { checks: [{ name: 'tests', run: 'true' }] },
  });
  const goalId = await submitGoal(admin, submission);
  const add = (type, content) => {
    const event = GoalEvent.parse({ type, content: { version: 1, ...content } });
    return withGoal(db, goalId, (tx) => record(tx, goalId, crypto.randomUUID(), event));
  };
  const now = new Date().toISOString();
  await add('goal.frozen', {
    ...{ id: goalId, requester: admin.actor.person, submittedAt: now, deadlineAt: null },
    submission,
    base: { repository: null, ref: null, commit: null, dirtyPatch: null, tree: baseTree },
    roster: await chooseRoster(db, submission),
    reviewer: 'judge',
    budget: { microUsd: 5_000_000, tokens: null, timeMs: 3_600_000, turns: null },
    catalog: await putObject(db, { version: 1, descriptors: [], packs: [] }),
  });
  const voter = await house.approver();
  const dependencies = { db, signer, workspaces: { release: async () => {} } };
  return {
    ...house,
    goalId,
    add,
    publish: (round = 1, more = {}) => publishRound(db, { goalId, add }, { round, ...more }),
    open: async (round = 1) =>
      showGate(admin, await openGate(db, { goalId, matter: { kind: 'select', round } })),
    async decide({ id, digest }, verb, more = {}, caller = voter) {
      await castVote(caller, { id, digest, verb, comment: '', ...more });
      return showGate(admin, id);
    },
    close: () => closeRun(dependencies, { goalId, run: 0, ending: null }),
  };
}

async function publishRound(db, { goalId, add }, { round, passes = true, alone = false }) {
  const now = new Date().toISOString();
  const barrier = async (kind, seats, absent = []) => {
    const budgetLeft = { usd: 5, timeMs: 1 };
    await add('barrier.opened', { round, kind, seats, deadlineAt: now, budgetLeft });
    await add('barrier.closed', { round, kind, by: absent[0] ? 'deadline' : 'answers', absent });
  };
  const late = { agent: 'gamma', barrier: 'propose', cause: 'late', reason: 'gamma was silent.' };
  const seats = ['beta', 'gamma', 'alpha'].map((agent) => ({ agent, proposals: [] }));
  await barrier('propose', seats, [late]);
  const trialOf = async (id, agent, turn, passed) => {
    const duty = { kind: 'propose', round };
    await db.turn.create({
      data: { goalId, number: turn, agent, duty, status: 'ended', activity: [`I am ${agent}`] },
    });
    const tree = `${turn}`.repeat(40);
    const files = [{ path: 'a.js', change: 'added', binary: false, additions: 2, deletions: 0 }];
    const change = { baseTree, tree, files, pack: blob, diff: blob, diffCut: false };
    const trial = await add('artifact.published', {
      type: 'file',
      agent,
      turn,
      summary: '',
      ...change,
    });
    await add('evidence.recorded', {
      ...{ level: 'declared', kind: 'summary', name: 'summary', artifact: trial, tree },
      ...{ source: agent, method: 'its answer', passed: null, detail: 'Done.', run: null },
    });
    await add('tree.verified', {
      ...{ artifact: trial, tree, passed, editedTests: [] },
      checks: [{ name: 'tests', run: 'true', verdict: passed ? 'passed' : 'failed' }],
      failures: passed ? [] : [{ kind: 'check', name: 'tests', diagnostic: '' }],
    });
    await add('proposal.published', { round, id, agent, turn, approach: `Way ${id}`, trial });
  };
  await trialOf('A', 'beta', 2 * round, false);
  if (alone) return;
  await trialOf('B', 'alpha', 2 * round + 1, passes);
  await barrier('challenge', [{ agent: 'beta', proposals: ['B'] }]);
  const byBeta = { round, agent: 'beta', turn: 9 };
  await add('challenge.published', { ...byBeta, proposal: 'B', claim: 'It misses the docs' });
  await add('role.claimed', { ...byBeta, agentVersion: blob, role: 'scout', budget: { usd: 1 } });
}
