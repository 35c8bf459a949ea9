import { generateKeyPairSync } from 'node:crypto';
import { chooseRoster } from '@countersign/activities/definitions/roster';
import { changeTo, storeChanges } from '@countersign/activities/definitions/store-changes';
import { takeStep } from '@countersign/activities/effects/take-step';
import { castVote } from '@countersign/activities/gates/cast-vote';
import { openGate } from '@countersign/activities/gates/open-gate';
import { withGoal } from '@countersign/activities/goals/lock-goal';
import { submitGoal } from '@countersign/activities/goals/submit-goal';
import { putBlob, putObject } from '@countersign/activities/ledger/blobs';
import { lockAdminChain, readStory, record } from '@countersign/activities/ledger/chain';
import { digestOfBytes } from '@countersign/activities/ledger/digest';
import { signerOf } from '@countersign/activities/ledger/signing-key';
import { findActor } from '@countersign/activities/people/actor';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { newId } from '@countersign/activities/service/ids';
import type { Database } from '@countersign/prisma/client';
import { Definition } from '@countersign/workflows/protocol/definitions';
import { Submission } from '@countersign/workflows/protocol/goal';
import { effectsIn, landed } from '@countersign/workflows/rules/story';

export const signer = signerOf(generateKeyPairSync('ed25519').privateKey);

/** A new user with that role, as a caller of use cases. */
export async function callerWith(db: Database, role: string, project = 'default', groups = []) {
  const id = newId('user');
  await db.user.create({
    data: {
      id,
      email: `${id}@example.com`,
      name: role,
      groups,
      memberships: { create: { project, role } },
    },
  });
  return { db, actor: await findActor(db, id), publicUrl: 'http://127.0.0.1' };
}

/** Stores definitions as a first `up` does: with no actor, and so at no gate. */
export function define(db: Database, ...documents: object[]) {
  return db.$transaction(async (tx) => {
    await lockAdminChain(tx);
    const changes = [];
    for (const document of documents) changes.push(await changeTo(tx, Definition.parse(document)));
    await storeChanges(
      tx,
      'system',
      changes.filter(({ change }) => change !== 'unchanged'),
    );
  });
}

/**
 * A Goal at its `adopt` gate, made with no worker, so that a test can play the workflow's part.
 * Its one step is `count.up`, whose far side counts how often it was done.
 */
export async function goalAtGate(
  db: Database,
  { retry = 'conditional', passed = true, project = 'default', requester = null, diff = '' } = {},
) {
  await db.installation.createMany({ data: { id: 'site_test' }, skipDuplicates: true });
  if (!(await db.definition.findFirst({ where: { kind: 'settings' } }))) {
    await define(db, { kind: 'settings', selfApproval: true });
  }
  const admin = requester ?? (await callerWith(db, 'admin', project));
  await define(db, { kind: 'agent', project, name: 'a', adapter: 'command', command: ['true'] });
  const submission = Submission.parse({ kind: 'goal', project, title: 'Count' });
  const goalId = await submitGoal(admin, submission);
  const [baseTree, tree] = ['0'.repeat(40), '1'.repeat(40)];
  const blob = digestOfBytes('');

  const artifact = await withGoal(db, goalId, async (tx, row) => {
    const add = (type, content) =>
      record(tx, goalId, 0, { type, content: { version: 1, ...content } });
    await add('goal.frozen', {
      id: goalId,
      requester: admin.actor.person,
      submittedAt: row.submittedAt.toISOString(),
      deadlineAt: null,
      submission,
      base: { repository: null, ref: null, commit: null, dirtyPatch: null, tree: baseTree },
      roster: await chooseRoster(tx, submission),
      budget: { microUsd: 1, tokens: null, timeMs: 1, turns: null },
      catalog: await putObject(tx, { version: 1, descriptors: [], packs: [] }),
    });
    const change = {
      baseTree,
      tree,
      files: [],
      pack: blob,
      diff: diff ? await putBlob(tx, diff) : blob,
      diffCut: false,
    };
    const digest = await add('artifact.published', {
      type: 'file',
      agent: 'a',
      turn: 1,
      summary: '',
      ...change,
    });
    await add('tree.verified', {
      artifact: digest,
      tree,
      passed,
      checks: [],
      failures: [],
      editedTests: [],
    });
    return digest;
  });

  const words = { action: 'count', consequence: 'Count up.', target: 'the counter' };
  const step = {
    capability: 'count.up',
    major: 1,
    undo: false,
    input: {},
    reversible: false,
    ...words,
  };
  const plan = await putObject(db, { version: 1, artifact, steps: [step] });
  const gateId = await openGate(db, { goalId, matter: { kind: 'adopt', plan } });
  const { digest } = await db.gate.findUniqueOrThrow({ where: { id: gateId } });

  const farSide = { count: 0, crashAfterActing: false, visible: true };
  const counter = {
    kind: 'writer',
    descriptor: { id: 'count.up', major: 1, retry },
    async act() {
      farSide.count += 1;
      if (farSide.crashAfterActing) throw new Error('The worker died');
    },
    readBack: async () =>
      farSide.count > 0 && farSide.visible
        ? { state: 'landed', detail: 'Counted.', output: {} }
        : { state: 'absent' },
  };
  const dependencies = {
    db,
    signer,
    secrets: createSecrets({}),
    catalogs: {
      open: async () => ({ get: () => counter, suspended: async () => [], close: async () => {} }),
    },
    workspaces: { release: async () => {} },
  };
  return {
    admin,
    goalId,
    gateId,
    digest,
    plan,
    farSide,
    counter,
    dependencies,
    /** Takes the step as the workflow would, and answers whether it has landed. */
    async take(otherGate = gateId) {
      await takeStep(dependencies, { goalId, gateId: otherGate, index: 0 });
      return effectsIn(await readStory(db, goalId)).some(landed);
    },
    vote: (verb, caller = admin) => castVote(caller, { id: gateId, digest, verb, comment: '' }),
  };
}
