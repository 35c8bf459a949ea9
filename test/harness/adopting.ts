import { join } from 'node:path';
import { freeze } from '@countersign/activities/goals/freeze';
import { withGoal } from '@countersign/activities/goals/lock-goal';
import { submitGoal } from '@countersign/activities/goals/submit-goal';
import { readStory, record } from '@countersign/activities/ledger/chain';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { createDependencies } from '@countersign/activities/service/dependencies';
import { prepareInstallation } from '@countersign/activities/service/installation';
import { createLog } from '@countersign/activities/service/log';
import { Submission } from '@countersign/workflows/protocol/goal';
import { frozenIn } from '@countersign/workflows/rules/story';
import { expect } from 'vitest';
import { startGitHub } from './github';
import { callerWith, define } from './goal-at-gate';
import { openWorkbench } from './workbench';

/** A capability, bound to one delivery. */
export function bind(capability, subject) {
  const bound = {
    preflight: (input = {}) => capability.preflight(input, subject.goal),
    plan: (input = {}, undo = false) => capability.plan(input, undo, subject),
    act: (step) => capability.act(step, subject),
    readBack: (step) => capability.readBack(step, subject),
    state: async (step) => (await bound.readBack(step)).state,
    /** Acts twice, as after a crash, and sees that it has landed. */
    async land(input = {}, undo = false) {
      const step = await bound.plan(input, undo);
      expect(await bound.state(step)).toBe('absent');
      await bound.act(step);
      await bound.act(step);
      expect(await bound.state(step)).toBe('landed');
      return step;
    },
  };
  return bound;
}

/** A worker's real parts, and a GitHub stand-in behind the connection `hub`. A shell is the agent. */
export async function openAdoptions(moreEnv = {}) {
  const [bench, github] = await Promise.all([openWorkbench(), startGitHub()]);
  const { db, home } = bench;
  const { COUNTERSIGN_BWRAP } = process.env;
  const env = { ...bench.env, COUNTERSIGN_BWRAP, HUB_TOKEN: github.token, ...moreEnv };
  const secrets = createSecrets(env);
  const log = createLog('test', secrets, 'silent');
  await prepareInstallation(db, home);
  const examplesFolder = join(home.root, 'examples');
  const dependencies = await createDependencies({ db, home, env, secrets, log, examplesFolder });
  await define(
    db,
    { kind: 'agent', name: 'a', adapter: 'command', command: ['true'] },
    {
      kind: 'connection',
      name: 'hub',
      github: { url: github.apiUrl, token: { env: 'HUB_TOKEN' } },
    },
  );
  const admin = await callerWith(db, 'admin', '*');

  const submit = (file, caller = admin) =>
    submitGoal(
      caller,
      Submission.parse({ kind: 'goal', title: 'Mend it', connections: ['hub'], ...file }),
    );

  async function frozen(file) {
    const id = await submit(file);
    await freeze(dependencies, id);
    return frozenIn(await readStory(db, id)).content;
  }

  /** A frozen Goal, and the published Artifact that `script` makes of its base. */
  async function deliver(file, script, summary = 'I mended the range, and tested it.') {
    const goal = await frozen(file);
    const folder = bench.newPath();
    const revision = { goalId: goal.id, base: goal.base, artifact: null };
    const checkout = await dependencies.workspaces.checkout(revision, folder);
    await bench.sh(folder, script);
    const { kind: _, ...snapshot } = await checkout.snapshot();
    const made = {
      version: 1,
      type: 'patch',
      agent: 'a',
      turn: 1,
      summary,
      baseTree: goal.base.tree,
    };
    const artifact = { ...made, ...snapshot };
    const digest = await withGoal(db, goal.id, (tx) =>
      record(tx, goal.id, 1, { type: 'artifact.published', content: artifact }),
    );
    const catalog = await dependencies.catalogs.open(goal);
    const using = (id, more = {}) =>
      bind(catalog.get(id), { goal, artifact, key: 'gate/0', ...more });
    return { goal, artifact, digest, catalog, using };
  }

  const close = () => Promise.all([bench.close(), github.stop()]);
  return { db, sh: bench.sh, dependencies, github, admin, submit, frozen, deliver, close };
}
