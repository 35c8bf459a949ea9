import { generateKeyPairSync } from 'node:crypto';
import { mkdtemp, realpath, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { budgetOf } from '@countersign/activities/budgets/spend';
import { chooseRoster } from '@countersign/activities/definitions/roster';
import { withGoal } from '@countersign/activities/goals/lock-goal';
import { submitGoal } from '@countersign/activities/goals/submit-goal';
import { openKernel } from '@countersign/activities/kernel/open-kernel';
import { putObject } from '@countersign/activities/ledger/blobs';
import { record } from '@countersign/activities/ledger/chain';
import { digestOfBytes } from '@countersign/activities/ledger/digest';
import { currentCatalog } from '@countersign/activities/packs/catalog';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { createDependencies } from '@countersign/activities/service/dependencies';
import { homeAt } from '@countersign/activities/service/home';
import { createLog } from '@countersign/activities/service/log';
import { removeFolder } from '@countersign/activities/workspaces/folders';
import { Submission } from '@countersign/workflows/protocol/goal';
import { contractFor } from '@countersign/workflows/rules/contract';
import { onTestFinished } from 'vitest';
import { callerWith, define } from './goal-at-gate';

const emptyTree = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/**
 * A frozen Goal with a held lease and a real kernel, for one test. No worker runs, so a commit
 * stays at its gate until the test plays the workflow's part.
 *
 * - `goal`: fields of the Goal's file. `capabilities` is `['*']` unless it says otherwise.
 * - `extra`: `{ capabilities, macros, revisions, rehearse, suspended }`, beside the project's catalog.
 * - `request`: fields of the KernelRequest, such as `sandbox` or `tokenLifetimeMs`.
 */
export async function kernelBench(
  db,
  { goal: file = {}, extra = {}, request = {}, env = {} } = {},
) {
  const dependencies = await dependenciesWith(db, extra, env);
  const { admin, goal } = await freezeGoal(db, file, extra);
  const goalId = goal.id;

  const heard = { activity: [], shortfalls: [], answers: 0 };

  /** Takes the lease anew, as after a crash, and opens that attempt's kernel. */
  async function nextAttempt({ turn = 1, ...overrides } = {}) {
    await db.turn.createMany({ data: { goalId, number: turn, agent: 'a' }, skipDuplicates: true });
    const { attempt } = await db.turn.update({
      where: { goalId_number: { goalId, number: turn } },
      data: { status: 'running', attempt: { increment: 1 }, heartbeatAt: new Date() },
    });
    const lease = { goalId, turn, attempt };
    const kernel = await openKernel(dependencies, {
      ...{ goal, lease, agent: 'a', capsule: digestOfBytes(''), sandbox: null },
      ...{ phase: 'execute', write: goal.submission.workspace?.write ?? null, readsOnly: false },
      granted: goal.submission.capabilities,
      signal: new AbortController().signal,
      onActivity: (line) => heard.activity.push(line),
      onExhausted: (shortfall) => heard.shortfalls.push(shortfall),
      onAnswer: () => {
        heard.answers += 1;
      },
      ...request,
      ...overrides,
    });
    onTestFinished(() => kernel.close());

    /** The result's content. `given` may be JSON text. */
    async function call(tool, given = {}) {
      const argumentsJson = typeof given === 'string' ? given : JSON.stringify(given);
      return (await kernel.call({ tool, argumentsJson })).content;
    }

    /** Describes, validates and commits. Answers the first refusal, if there is one. */
    async function commit(steps) {
      await call('describe', { ids: [...new Set(steps.map(({ capability }) => capability))] });
      const { plan, token, ...rest } = await call('validate', { steps });
      return token ? call('commit', { plan, token }) : rest;
    }
    return { lease, kernel, call, commit };
  }

  return { db, dependencies, admin, goal, goalId, heard, nextAttempt, ...(await nextAttempt()) };
}

async function dependenciesWith(db, extra, more) {
  const root = await realpath(await mkdtemp(join(tmpdir(), 'countersign-kernel-')));
  onTestFinished(() => removeFolder(root));
  const { PATH, COUNTERSIGN_BWRAP } = process.env;
  const env = { PATH, COUNTERSIGN_BWRAP, HOME: root, ...more };
  const secrets = createSecrets(env);
  const log = createLog('test', secrets, 'silent');
  const home = { ...homeAt(join(root, 'data')), signingKey: join(root, 'key.pem') };
  const { privateKey } = generateKeyPairSync('ed25519');
  await writeFile(home.signingKey, privateKey.export({ type: 'pkcs8', format: 'pem' }));
  const real = await createDependencies({ db, home, env, secrets, log, examplesFolder: root });
  const { capabilities = [], macros: _, ...methods } = extra;
  async function open(goal) {
    const catalog = await real.catalogs.open(goal);
    const get = (id) => capabilities.find((each) => each.descriptor.id === id) ?? catalog.get(id);
    return { ...catalog, ...methods, get };
  }
  return { ...real, catalogs: { open } };
}

async function freezeGoal(db, file, { capabilities = [], macros = [] }) {
  await db.installation.createMany({ data: { id: 'site_test' }, skipDuplicates: true });
  if (!(await db.definition.findFirst({ where: { kind: 'settings' } }))) {
    await define(db, { kind: 'settings', selfApproval: true });
  }
  const submission = Submission.parse({
    ...{ kind: 'goal', title: 'Use the kernel', agent: 'a', capabilities: ['*'] },
    ...file,
  });
  const { project } = submission;
  await define(db, { kind: 'agent', project, name: 'a', adapter: 'command', command: ['true'] });
  const admin = await callerWith(db, 'admin', project);
  const id = await submitGoal(admin, submission);
  const { snapshot } = await currentCatalog(db, project);
  const added = [...capabilities.map(({ descriptor }) => descriptor), ...macros];
  const descriptors = [...snapshot.descriptors, ...added].sort((a, b) => (a.id < b.id ? -1 : 1));
  return withGoal(db, id, async (tx, row) => {
    const goal = {
      ...{ version: 1, id, submission, requester: admin.actor.person, deadlineAt: null },
      submittedAt: row.submittedAt.toISOString(),
      base: { repository: null, ref: null, commit: null, dirtyPatch: null, tree: emptyTree },
      roster: await chooseRoster(tx, submission),
      budget: budgetOf(row),
      catalog: await putObject(tx, { ...snapshot, descriptors }),
    };
    const digest = await record(tx, id, 0, { type: 'goal.frozen', content: goal });
    await record(tx, id, 0, { type: 'contract.signed', content: contractFor(goal, digest) });
    return { admin, goal };
  });
}
