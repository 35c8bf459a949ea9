import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { freeze } from '@countersign/activities/goals/freeze';
import { submitGoal } from '@countersign/activities/goals/submit-goal';
import { readStory } from '@countersign/activities/ledger/chain';
import { createSecrets } from '@countersign/activities/secrets/secrets';
import { createDependencies } from '@countersign/activities/service/dependencies';
import { createLog } from '@countersign/activities/service/log';
import { queueTurn, takeTurn } from '@countersign/activities/turns/take-turn';
import { verify } from '@countersign/activities/verifier/verify';
import { exampleGoal } from '@countersign/cli/example/example-goal';
import { generateRepository } from '@countersign/cli/example/generate-repository';
import { Submission } from '@countersign/workflows/protocol/goal';
import { eventsOf } from '@countersign/workflows/rules/story';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { onTestFinished } from 'vitest';
import { providerKey } from './gateway';
import { callerWith, define } from './goal-at-gate';
import { ensureSigningKey } from './packs';
import { type Reply, type Script, scriptedPrice, startScriptedModel } from './scripted-model';
import { openWorkbench } from './workbench';

export { countTokens };

/** A worker's real parts with no workflow, for Goals whose agent is a script on the `model` adapter. */
export async function openModelBench() {
  const bench = await openWorkbench();
  const { db, home } = bench;
  const env = { ...bench.env, COUNTERSIGN_BWRAP: process.env.COUNTERSIGN_BWRAP, KEY: providerKey };
  const secrets = createSecrets(env);
  await ensureSigningKey(home);
  await db.installation.createMany({ data: { id: 'site_test' }, skipDuplicates: true });
  await define(db, { kind: 'settings', selfApproval: true });
  const log = createLog('worker', secrets, 'error');
  const dependencies = await createDependencies({
    db,
    home,
    env,
    secrets,
    log,
    examplesFolder: '',
  });
  const admin = await callerWith(db, 'admin');

  async function goalFor(script: Script, { api = 'openai', ...fields } = {}) {
    const replies: Reply[] = [];
    const model = await startScriptedModel(async (call) => {
      const reply = await script(call);
      replies.push(reply);
      return reply;
    });
    onTestFinished(model.stop);
    const served = {
      url: model.urlFor(api),
      key: { env: 'KEY' },
      models: { small: scriptedPrice },
    };
    await define(
      db,
      { kind: 'provider', name: 'local', api, ...served },
      { kind: 'agent', name: 'bare', adapter: 'model', provider: 'local', model: 'small' },
    );
    const submission = { kind: 'goal', title: 'Work', ...fields, agent: 'bare', fallback: [] };
    const goalId = await submitGoal(admin, Submission.parse(submission));
    await freeze(dependencies, goalId);
    const { signal } = new AbortController();
    let [number, artifact] = [0, null];
    return {
      ...{ goalId, model, replies },
      async turn() {
        const input = {
          goalId,
          number: ++number,
          agent: 'bare',
          duty: { kind: 'write' },
          artifact,
        };
        await queueTurn(db, input);
        const report = await takeTurn(dependencies, input, signal);
        artifact = report.work?.artifact ?? null;
        return report;
      },
      verify: () => verify(dependencies, { goalId, artifact }, signal),
      events: async (type) => eventsOf(await readStory(db, goalId), type).map((it) => it.content),
    };
  }

  /** The first run's Goal, and the size of its repository. */
  async function renameExample() {
    const folder = bench.newPath();
    await generateRepository(folder);
    const paths = (await bench.sh(folder, 'git ls-files')).split('\n');
    const texts = await Promise.all(paths.map((path) => readFile(join(folder, path), 'utf8')));
    const tokens = texts.reduce((sum, text) => sum + countTokens(text), 0);
    return { goal: exampleGoal(folder), files: paths.length, tokens };
  }

  return { ...bench, dependencies, goalFor, renameExample };
}
